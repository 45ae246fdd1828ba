\set ECHO none
\i test/lib/inbox.psql

-- A new column gets the narrowest type that holds all its values exactly.
SELECT list, read(E'k;v\n' || replace('0;' || list, ' / ', E'\n0;')) FROM (VALUES
    ('1 / -9223372036854775808'), ('1 / 9223372036854775808'), ('1 / 2.50'), ('007 / 8'), ('+31 / 1'),
    ('12E5 / 1'), ('1.5e3 / 1E-02'), ('NaN / 1'), ('1''234.5 / 7'), ('612 345 678 / 912 345 678'),
    ('1 234 / 7'), ('192.168.100.200'), ('1,5 / 1.5'), ('1,234 / 1,5'), ('1,234 / 1.5'), ('0,125'),
    ('TRUE / no'), ('Y / N'), ('F / F'), ('NO'), ('0 / 1'),
    ('2024-02-29'), ('2026-02-29'), ('01.02.2026'), ('01/01/2026'), ('01/02/26'), ('today'),
    ('2026-01-02 / 2026-01-02T03:04'), ('1/31/2026 12:05 AM / 2/1/2026 1:05:06 pm'),
    ('2026-01-02 03:04:05.1234560'), ('2026-01-02 03:04:05.1234567'), ('2026-01-02 24:00'),
    ('2026-01-02T03:04:05+05:30 / 2026-01-02 03:04 UTC'), ('2026-01-02 03:04Z / 2026-01-02 03:04'),
    ('{"a": 1} / [2]'), ('{"a": 1, "a": 2}'), ('[x]'), ('')) AS t (list);

-- What is ambiguous is never guessed.
SELECT read(E'k,d\n1,01/02/2026\n');
SELECT read(E'k,d\n1,01/02/2026\n', '{"date_order": "mdy"}');
SELECT read(E'k,d\n1,01.02.2026\n', '{"date_order": "mdy"}');
SELECT read(E'd,e\n01/02/2026,13/02/2026\n');
SELECT read(E'k,n\n1,"1,234"\n');
SELECT read(E'k;n\n1;1.234\n');
SELECT read(E'k,n\n1,1.234\n');
SELECT read(E'k;n\n1;1,234\n', '{"decimal_mark": ","}');
SELECT read(E'k;n\n1;1,234\n', '{"decimal_mark": "."}');
SELECT read(E'n;m\n1.234;2,5\n');
SELECT read(E'price,list\n2.5,"1,2"\n');

-- Earlier files settle it, until they contradict each other.
SELECT feed('h', E'id;d;n\n1;13/02/2026;2,5\n');
SELECT load('h', E'id;d;n\n1;01/02/2026;1,234\n');
SELECT rows_of('files.h'), habits FROM drift.feeds;
SELECT load('h', E'id;d;n\n1;01/02/2026;1\n2;02/03/2026;1\n3;02/13/2026;1\n');
SELECT load('h', E'id;d;n\n1;02/13/2026;1\n2;13/02/2026;1\n');
SELECT load('h', E'id;d;n\n1;02/13/2026;1\n');
SELECT load('h', E'id;d;n\n1;01/02/2026;1\n');
SELECT status FROM drift.add_feed('files', 'h', 'h', '{"date_order": "dmy"}');
SELECT load('h');
SELECT rows_of('files.h');

-- Another column overrules neither the convention nor the earlier files.
SELECT read(E'weight,parts\n1.250,"1,2"\n');
SELECT feed('w', E'id,weight,parts\n1,1.250,\n2,2.500,\n3,12.125,\n');
SELECT habits FROM drift.feeds WHERE table_name = 'w';
SELECT load('w', content) FROM (VALUES
    (E'id,weight,parts\n1,1.250,"1,2"\n2,2.500,\n3,12.125,\n'), (E'id;weight;parts\n1;1.250;1,2\n'),
    (E'id,weight,parts\n1,"1,2",\n2,2.500,\n3,12.125,\n'), (E'id;weight;parts\n1;1,250;\n')) AS t (content);
SELECT rows_of('files.w');
SELECT feed('o', E'id,d,e\n1,01/02/2026,13/02/2026\n');
SELECT load('o', E'id,d,e\n1,01/02/2026,02/13/2026\n');

-- A load adds columns, gives an empty one its type, widens within a family, and removes nothing.
SELECT feed('t', E'id,n,d,e,old\n1,5,2026-01-02,,x\n2,6,2026-01-03,,\n');
SELECT column_name, source_type, table_type FROM drift.columns WHERE table_name = 't';
SELECT load('t', E'id,n,d,e,new\n1,5.5,2026-01-02 10:00,true,7\n2,6,2026-01-03,,\n');
SELECT columns_of('files.t'), rows_of('files_history.t') LIKE '%,x,%';
SELECT load('t', E'id,n,d,e,new\n1,5,2026-01-02,true,7\n2,6,2026-01-03,,\n');
SELECT columns_of('files.t');

-- Any other misfit is a bad row, until the column has a target_type.
SELECT load('t', E'id,n,d,e,new\n1,5,2026-01-02,true,7\n2,6,2026-01-03,,n/a\n');
SELECT load('t', E'id,n,d,e,new\n1,5,2026-01-02 10:00Z,true,7\n');
SELECT drift.set_table('files', 't', on_bad_row => 'reject');
SELECT load('t', E'id,n,d,e,new\n1,5,2026-01-02,true,7\n2,6,2026-01-03,,n/a\n');
SELECT row_data, reason FROM drift.rejects;
SELECT drift.set_column('files', 't', 'new', target_type => 'text');
SELECT load('t');
SELECT rows_of('files.t');
SELECT read(E'id,n\n1,5\n2,6\nTotal,11\n');

-- A target_type is read with the feed's decimal mark, and still exactly.
SELECT feed('p', E'id;n;at\n1;1.234,5;2026-07-01 12:00\n');
SELECT drift.set_source('files', time_zone => 'Europe/Berlin');
SELECT drift.set_column('files', 'p', 'n', target_type => 'numeric(6,1)');
SELECT drift.set_column('files', 'p', 'at', target_type => 'timestamptz');
SELECT load('p');
SELECT rows_of('files.p');
SELECT load('p', E'id;n;at\n1;1,25;2026-07-01 12:00\n');

-- A rename shows by its values, and a watermark skips older rows.
SELECT feed('r', E'id,zip,at\n1,a,2026-01-01\n2,b,2026-01-05\n');
CALL put('r', E'id,postcode,at\n1,a,2026-01-01\n2,b,2026-01-05\n');
SELECT status FROM drift.refresh('files');
SELECT old_name, new_name, evidence, agreement FROM drift.rename_hints('files', 'r');
SELECT status FROM drift.rename_column('files', 'r', 'zip', 'postcode');
SELECT drift.set_table('files', 'r', watermark => 'at');
SELECT load('r');
SELECT load('r', E'id,postcode,at\n1,late,2026-01-01\n2,b,2026-01-05\n3,c,06.01.2026\n');
SELECT rows_of('files.r');

-- Names that share their first 63 bytes get distinct names that last.
SELECT format(E'id,%1$s1,%1$s2,%2$sа,%2$sб\n1,a,b,c,d\n', repeat('x', 63), repeat('я', 32)) AS long \gset
SELECT feed('long', :'long');
SELECT columns_of('files.long') AS before \gset
CALL put('long', format(E'%2$sб,%2$sа,%1$s2,%1$s1,id\nd,c,b,a,1\n', repeat('x', 63), repeat('я', 32)));
SELECT status, changes FROM drift.refresh('files');
SELECT status, changes FROM drift.refresh('files');
SELECT load('long');
SELECT count(DISTINCT target_name), max(octet_length(target_name)) <= 63 FROM drift.columns WHERE table_name = 'long';
SELECT columns_of('files.long') = :'before', rows_of('files.long');
SELECT count(*) FROM drift.compare('files', 'long');

SELECT clean_up();
