\set ECHO none
\i test/lib/inbox.psql

-- The same data opens no version, however it was saved.
\set plain 'id,name,größe,born,active,note\n1,Zoë €,1234.5,1990-01-25,true,\n2,"Li, ""Jo""",-0.25,1985-12-03,false,x\n'
SELECT feed('c', :'plain');
SELECT columns_of('files.c'), rows_of('files.c');

CREATE FUNCTION again(content bytea) RETURNS text LANGUAGE sql AS $$
    CALL put_bytes('c', content);
    SELECT load('c');
$$;
SELECT way, again(content) FROM (VALUES
    ('UTF-8 with a mark', convert_to(U&'\FEFF' || :'plain', 'UTF8')),
    ('UTF-16LE', utf16(U&'\FEFF' || :'plain', false)),
    ('UTF-16BE', utf16(U&'\FEFF' || :'plain', true)),
    ('UTF-16LE without a mark', utf16(:'plain', false)),
    ('Windows-1252', convert_to(:'plain', 'WIN1252'))) AS t (way, content);
SELECT way, load('c', content) FROM (VALUES
    ('CRLF', replace(:'plain', E'\n', E'\r\n')),
    ('CR', replace(:'plain', E'\n', E'\r')),
    ('no last line end', rtrim(:'plain', E'\n')),
    ('Ctrl-Z', :'plain' || E'\x1A'),
    ('empty rows', replace(:'plain', E'\n', E'\n\n  \n,,,,,\n')),
    ('title', E'Customers, as of today\n' || :'plain'),
    ('padded title', E'Customers,,,,,\n,,,,,\n' || :'plain'),
    ('details', E'Exported:,2026-01-01\nBy:,Jo\n\n' || :'plain'),
    ('sep line', E'sep=,\n' || :'plain'),
    ('delimiter at the end', replace(:'plain', E'\n', E',\n')),
    ('header', replace(:'plain', 'id,name,größe', U&'ID , Name,GRO\0308ßE\00A0')),
    ('German', E'id;name;größe;born;active;note\n1;Zoë €;1.234,50;25.01.1990;WAHR;\n2;"Li, ""Jo""";-0,25;3.12.1985;FALSCH;x\n'),
    ('French', E'id\tname\tgröße\tborn\tactive\tnote\n1\tZoë €\t1\u202F234,5\t25/01/1990\tVRAI\t\n2\t"Li, ""Jo"""\t-0,25\t03/12/1985\tFAUX\tx\n'),
    ('American', E'id|name|größe|born|active|note\n1|Zoë €|1,234.50|1/25/1990|Yes|\n2|Li, "Jo"|-2.5E-01|12/3/1985|No|x\n'),
    ('spaces', E'id, name, größe, born, active, note\n1, Zoë €, 1234.5, 25 Jan 1990, 1, \n2, "Li, ""Jo""", -.25, "Dec 3, 1985", 0, x\n'),
    ('all quoted, reversed', E'"note","active","born","größe","name","id"\n"","T","1990/01/25","1234.5","Zoë €","1"\n"x","F","1985/12/03","-0.25","Li, ""Jo""","2"\n'),
    ('JSON', '[{"id":1,"name":"Zo\u00eb €","größe":12345e-1,"born":"1990-01-25","active":true},{"ID":"2","name":"Li, \"Jo\"","größe":-0.25,"born":"1985-12-03","active":false,"note":"x"}]')
) AS t (way, content);
SELECT count(*) FROM files_history.c;
SELECT count(*) FROM drift.changes WHERE column_name IS NOT NULL;

-- Text stays as it is written. Only an unquoted empty field is NULL.
SELECT read(E'a,b\n1,\n2,""\n3, x \n4,"l\nm"\n5,5" disk\n6,\\.\n7,NULL\n');
SELECT read(E'a,b\n1, x \n2," y "\n', '{"trim": true}');
SELECT read(E'a,b\n1,""\n');
SELECT read(content) FROM (VALUES
    (E'a\nx\n""\n\n" "\n'), (E'"a"\n"x"\n""\n'), (E'a,b\nx,y\n"",\n,\n'), (E'"a","b"\n"",""\n" ",""\n')) AS t (content);

-- Layouts
SELECT read(E'name\nAnn\na;b\nBob\n');
SELECT read(E'People\nname;city\nAnn;Oslo\n');
SELECT read(E'People, today\nname,city,land\nAnn,Oslo,NOR\n');
SELECT read(E'name,,land\nAnn,Oslo,NOR\nBob,Cork,IRL\n');
SELECT read(E'[id],[name]\n1,a\n');
SELECT read(E',a,b\n0,x,y\n');
SELECT read(E'a,b\n1,x,\n2,y,\n');
SELECT read(E'a,b,\n1,x\n2,y\n');
SELECT read(E'name,2024,2025\nx,1,2\n');
SELECT read(E'Name;Price, EUR\nx;1,5\n');
SELECT read(E'e,E\n1,2\n');
SELECT read(E'a,b\n');
SELECT read(E'"An "odd" title\nx:y\n1:2\n', '{"delimiter": ":", "header_row": 2}');
SELECT read_bytes(convert_to(E'a\nПривет мир\n', 'WIN1251'), '{"encoding": "WIN1251"}');

-- Titles are skipped, but nothing that may be rows.
SELECT read(content) FROM (VALUES
    (E'Sales\nFirst quarter\n\nid,n\n1,2\n'), (E'Sales\nBy: Jo\nOn: Monday\nFor: Al\nid,n\n1,2\n'),
    (E'Account,12345\n\nday,n,note\n2026-01-02,2,x\n'), (E'Who,,Where,\nid,name,city,land\n1,a,b,c\n'),
    (E'name,city,\nAnn,Rome,\nBob,Oslo,\n\nCy,Bern,moved\nDi,Rome,\n'),
    (E'name,city,\n\nCy,Bern,moved\nDi,Rome,5\n'), (E'id,name\n1,Ann\n\na,b,c,d\n1,2,3,4\n'),
    (E'note\nhello\nworld\nred, green, blue\nx, y, z\n'), (E'note\nred, green, blue\nx, y, z\n'),
    (E'Name:,Phone:\nAnn,unknown\nBob,5551234\nCy,5559876\n'), (E'Name:,Phone\nAnn,unknown\nBob,5551234\n'),
    (E'email\na@x\n\nTotal,1\n')) AS t (content);
SELECT read(E'Name:,Phone:\nAnn,unknown\nBob,5551234\n', '{"header_row": 1}');
SELECT feed('mail', E'email\na@x\n', key => '{email}');
SELECT load('mail', E'Email\n' || string_agg(i || E'@x\n', '') || E'\nTotal,60\n') FROM generate_series(1, 60) AS i;
SELECT feed('k', E'id,name\n1,Ann\n2,Bob\n');
SELECT load('k', content) FROM (VALUES
    (E'id,name\n1,Ann\n2,Bob\n\nid,name,city\n3,Cy,Rome\n4,Di,Oslo\n5,Ed,Bern\n'),
    (E'Staff\n\nAnn,Rome\nBob,Oslo\n'), (E'Name\n\nid,name\n1,Ann\n2,Bob\n')) AS t (content);

-- An accent that comes after the first buffer, and a character that straddles two.
SELECT right(read_bytes(convert_to(E'a\n' || repeat('x', 70000) || 'é', 'WIN1252')), 5);
SELECT right(read(E'a\n' || repeat('x', 65533) || '€'), 5);

-- JSON
SELECT read('[{"n":123456789012345678901234567890.10,"i":9223372036854775807,"s":"12","o":{"b":[1, 2.50]},"u":"\ud83d\ude00\n"}]');
SELECT read(E'{"a":1,"m":1}\n\n{"b":"2026-01-02T03:04:05Z","m":{"k":null}}\r\n{"m":"s"}');
SELECT read('{"count":1,"tags":["x"],"errors":[],"result":{"people":[{"a":1}]}}');
SELECT read('{"x":[{"a":1}],"y":[{"a":2}]}');
SELECT read('{"x":[{"a":1}],"y":{"z.z":[{"a":2}]}}', '{"rows_at": "$.y[\"z.z\"][*]"}');
SELECT read('{"id":1,"lines":[{"a":1}]}', file => 'one.JSONL');
SELECT read('{"id":1,"name":"x"}');
SELECT read('[{"id":1,"x":1},{"id":2,"X":2},{"id":3,"x":3,"X":4}]');
SELECT read('[{"id":1,"x":1,"X":null},{"id":2,"X":2},{"id":3,"x":3,"X":4}]');
SELECT read('{"id":1,"tags":[]}');
SELECT read('{"id":1,"tags":[]}', '{"rows_at": "$"}');
SELECT read('{"value":[{"@odata.etag":"e","id":"1","name":"a","fields":{"id":"1","name":"b","Title":"t"}}]}');

-- No other array is loaded in place of the rows.
SELECT read(content) FROM (VALUES
    ('{"columns":[{"name":"id"},{"name":"v"}],"rows":[[1,"a"],[2,"b"]]}'),
    ('{"columns":[{"name":"id"}],"orders":[[1],[2]]}'), ('{"data":[null,{"id":3}],"links":[{"rel":"self"}]}'),
    ('{"orders":[{"id":3}],"meta":{"items":[]}}'), ('{"data":[{"id":1}],"data":[{"id":2}]}'),
    ('{"data":[{"id":1}],"data":{"id":2}}'), ('{"data":{"id":2},"data":[{"id":1}]}')) AS t (content);
SELECT read('{"data":[{"id":1}],"data":[{"id":2}]}', '{"rows_at": "data"}');
SELECT read(E'{"id":1}\n{"id":2}', '{"rows_at": "$"}');

-- A feed keeps to the place where it first had rows.
SELECT feed('lines', E'{"id":1,"total":10,"items":[{"id":7}]}\n{"id":2,"total":5,"items":[]}');
SELECT load('lines', '{"id":1,"total":10,"items":[{"id":7}]}');
SELECT load('lines', '{"items":[{"id":7}]}');
SELECT feed('orders', '{"orders":[{"id":1},{"id":2}]}');
SELECT load('orders', content) FROM (VALUES
    ('{"orders":[{"id":3},{"id":4}],"meta":{"items":[]}}'), ('{"orders":[{"id":3},{"id":4}],"data":[{"id":9}]}'),
    ('{"orders":[],"data":[{"id":9}]}'), ('{"orders":null,"links":[{"id":9}]}'), ('{"error":"busy"}'),
    ('{"orders":[{"id":3}],"orders":[{"id":4}]}'), (E'{"orders":[{"id":3}]}\n{"orders":[{"id":4}]}')) AS t (content);
SELECT rows_of('files.lines'), rows_of('files.orders');
SELECT table_name, habits FROM drift.feeds WHERE table_name IN ('lines', 'orders') ORDER BY 1;

-- add_feed forgets the place, but not the columns.
CALL put('lines', '{"id":1,"total":10,"items":[{"id":7}]}');
SELECT message FROM drift.add_feed('files', 'lines', 'lines');

SELECT clean_up();
