\set ECHO none
\i test/lib/fresh.psql
-- Room for 16,384 fingerprints: "hybrid" has more rows than that, and "spilt" over four times as many.
SET work_mem = '1MB';
SET maintenance_work_mem = '1MB';
CREATE TABLE src.hybrid AS SELECT g AS id, md5(g::text) AS v FROM generate_series(1, 30000) g;
CREATE TABLE src.spilt AS SELECT g AS id, md5(g::text) AS v FROM generate_series(1, 90000) g;
CREATE TABLE src.keyless AS SELECT g / 2 AS id, 'v' AS v FROM generate_series(1, 40000) g;
SELECT status FROM drift.add_source('erp', 'loopback', '{src}');
SELECT DISTINCT status FROM unnest('{hybrid,spilt,keyless}'::text[]) n,
    drift.track('erp', n, CASE WHEN n <> 'keyless' THEN '{id}'::text[] END);
SELECT count(drift.set_table('erp', n, skip_unchanged => false)) FROM unnest('{hybrid,spilt}'::text[]) n;

CREATE FUNCTION load() RETURNS TABLE (name text, result text, equals_source boolean) LANGUAGE sql AS $$
    SELECT table_name, regexp_replace(message, ', or set such.*', ''),
           CASE status WHEN 'ok' THEN rows_of(to_regclass('erp.' || table_name)) = rows_of(to_regclass('src.' || table_name)) END
    FROM drift.load('erp')
$$;
CREATE PROCEDURE in_all(statements text) LANGUAGE plpgsql AS $$
BEGIN
    EXECUTE (SELECT string_agg(format(statements, n), ';') FROM unnest('{hybrid,spilt,keyless}'::text[]) n);
END
$$;

-- A first load finds a duplicate, wherever it is.
CALL in_all($$INSERT INTO src.%s VALUES (29000, 'again')$$);
SELECT * FROM load();
CALL in_all($$DELETE FROM src.%s WHERE v = 'again'$$);
SELECT * FROM load();
ANALYZE erp_history.hybrid, erp_history.spilt, erp_history.keyless;

CALL in_all($$UPDATE src.%1$s SET v = 'new' WHERE id %% 100 = 1; DELETE FROM src.%1$s WHERE id %% 1000 = 2;
              INSERT INTO src.%1$s SELECT -g FROM generate_series(1, 7) g$$);
SELECT * FROM load();
SELECT min(_version_id), max(_version_id), count(*) FROM erp_history.spilt;

-- An exact copy of an unchanged row is a duplicate too, early in the table or late.
CALL in_all('INSERT INTO src.%1$s SELECT * FROM src.%1$s WHERE id = 5');
SELECT * FROM load();
CALL in_all($$DELETE FROM src.%1$s WHERE ctid = (SELECT max(ctid) FROM src.%1$s WHERE id = 5);
              INSERT INTO src.%1$s SELECT * FROM src.%1$s WHERE id = 19999$$);
SELECT * FROM load();

-- Both its rows are rejected, and so is an unchanged row whose twin is bad for another reason.
SELECT count(drift.set_table('erp', n, on_bad_row => 'reject')), count(drift.set_column('erp', n, 'v', required => true))
FROM unnest('{hybrid,spilt}'::text[]) n;
CALL in_all($$INSERT INTO src.%1$s VALUES (7, NULL); UPDATE src.%1$s SET v = 'newer' WHERE id = 8 OR id < 0$$);
SELECT * FROM load();
SELECT table_name, row_data, reason FROM drift.rejects ORDER BY 1, 2;
SELECT id, count(*) FROM erp.spilt WHERE id IN (7, 19999) GROUP BY 1 ORDER BY 1;

-- The same in a first load.
SELECT drift.untrack('erp', 'spilt', drop_data => true);
SELECT status FROM drift.track('erp', 'spilt', '{id}');
SELECT drift.set_table('erp', 'spilt', on_bad_row => 'reject');
SELECT message FROM drift.load('erp', 'spilt');
SELECT count(*) FROM erp_staging.spilt;
