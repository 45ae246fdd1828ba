\set ECHO none
\i test/lib/fresh.psql
CREATE TABLE src.t (id int, region text, v text, spare int, PRIMARY KEY (id, region));
INSERT INTO src.t SELECT g, 'r' || g % 3, 'v' FROM generate_series(1, 100) g;
SELECT * FROM start();
UPDATE src.t SET v = 'w' WHERE id <= 10;
SELECT changed FROM drift.load('erp');
CREATE VIEW layout AS
SELECT pg_get_partkeydef(c.oid) AS key,
       (SELECT string_agg(inhrelid::regclass::text, ' ' ORDER BY inhrelid::regclass::text) FROM pg_inherits WHERE inhparent = c.oid) AS partitions
FROM drift.tables t JOIN pg_class c ON c.oid = t.history_table::regclass;
CREATE FUNCTION versions(t regclass) RETURNS text LANGUAGE plpgsql AS $$
DECLARE
    result text;
BEGIN
    EXECUTE format('SELECT md5(string_agg((_version_id, _valid_from, _valid_to, _load_id, id, region, v)::text, '''' ORDER BY _version_id)) FROM %s', t) INTO result;
    RETURN result;
END
$$;
SELECT versions('erp_history.t') AS before \gset

SELECT error_of($$SELECT drift.set_table('erp', 't', partition_by => 'v')$$);
SELECT error_of($$SELECT drift.set_table('erp', 't', partition_by => 'id', partitions => 0)$$);

-- The next apply rebuilds the table, with all its versions and all that is on it. A load does not.
CREATE VIEW report AS SELECT id, v FROM erp_history.t;
CREATE INDEX by_v ON erp_history.t (v);
CREATE INDEX by_spare ON erp_history.t (spare);
COMMENT ON INDEX erp_history.by_v IS 'mine';
COMMENT ON INDEX erp_history.by_spare IS 'goes with its column';
ALTER TABLE erp_history.t ADD CONSTRAINT positive CHECK (id::numeric > 0), ALTER v SET STORAGE MAIN, SET (fillfactor = 70);
GRANT SELECT ON erp_history.t TO PUBLIC;
SELECT drift.set_table('erp', 't', partition_by => 'id', partitions => 2);
SELECT status FROM drift.load('erp');
TABLE layout;
SELECT statement, rewrites, destroys FROM drift.preview('erp') WHERE rewrites OR destroys;
SELECT status, message FROM drift.apply('erp');
TABLE layout;
SELECT versions('erp_history.t') = :'before' AS same, count(*) FROM report;
SELECT message FROM drift.apply('erp');
UPDATE src.t SET v = 'x' WHERE id = 1;
DELETE FROM src.t WHERE id = 2;
SELECT changed, deleted FROM drift.load('erp');
SELECT max(_version_id) FROM erp_history.t;

-- A new type for that column rebuilds it too, and is checked as any conversion is.
SELECT versions('erp_history.t') AS before \gset
SELECT drift.set_column('erp', 't', 'id', target_type => 'varchar(2)');
SELECT status, message FROM drift.apply('erp', actions => '{retype,rebuild_views}');
SELECT drift.set_column('erp', 't', 'id', reset => '{target_type}');
ALTER TABLE src.t ALTER id TYPE bigint, DROP spare, ADD extra int;
SELECT drift.set_table('erp', 't', on_schema_change => 'sync_all_columns');
SELECT message FROM drift.load('erp');
SELECT versions('erp_history.t') = :'before' AS same, columns_of('erp_history.t'), columns_of('report');
SELECT indexdef, obj_description(format('erp_history.%I', indexname)::regclass) FROM pg_indexes WHERE tablename = 't' AND schemaname = 'erp_history' ORDER BY 1;
SELECT has_table_privilege('public', 'erp_history.t', 'SELECT'),
       (SELECT attstorage FROM pg_attribute WHERE attrelid = 'erp_history."t$p1"'::regclass AND attname = 'v'),
       (SELECT reloptions FROM pg_class WHERE relname = 't$p1'),
       (SELECT count(*) FROM pg_constraint WHERE conname = 'positive');

-- Other columns change in place. Renames and a reset take the partitions along.
SELECT 'erp_history.t'::regclass::oid AS old \gset
ALTER TABLE src.t ALTER extra TYPE text;
ALTER TABLE src.t RENAME id TO number;
SELECT status FROM drift.refresh('erp');
SELECT status FROM drift.rename_column('erp', 't', 'id', 'number');
SELECT drift.set_table('erp', 't', target_name => 'u');
SELECT message FROM drift.apply('erp');
SELECT *, 'erp_history.u'::regclass::oid = :old AS in_place FROM layout;
SELECT count(*) FROM pg_class WHERE relnamespace = 'erp_history'::regnamespace AND relname LIKE 't%';
SELECT status FROM drift.reset('erp', 't');
SELECT inserted FROM drift.load('erp');
SELECT status FROM drift.reset('erp', 't');
SELECT string_agg(relname, ' ' ORDER BY relname) FROM pg_class WHERE relnamespace = 'erp_archive'::regnamespace AND relkind IN ('r', 'p');
SELECT inserted FROM drift.load('erp');

-- A key without that column, or no partitions at all.
SELECT error_of($$SELECT drift.set_table('erp', 't', key => '{region,v}')$$);
SELECT drift.set_table('erp', 't', partition_by => 'region', reset => '{partitions}');
SELECT message FROM drift.apply('erp');
SELECT drift.set_table('erp', 't', key => '{number}', reset => '{partition_by}');
TABLE layout;
SELECT unchanged FROM drift.load('erp');

-- A large first load builds its indexes last, and leaves the table as a small one would.
CREATE TABLE src.big AS SELECT generate_series(1, 10000) AS id;
SELECT status FROM drift.refresh('erp');
SELECT status FROM drift.track('erp', 'big', '{id}');
SELECT drift.set_table('erp', 'big', partition_by => 'id', partitions => 3);
SELECT inserted FROM drift.load('erp', 'big');
INSERT INTO src.big VALUES (0);
SELECT inserted FROM drift.load('erp', 'big');
SELECT count(DISTINCT _version_id), max(_version_id), count(DISTINCT tableoid) FROM erp_history.big;
SELECT indexdef FROM pg_indexes WHERE tablename = 'big' AND schemaname = 'erp_history' ORDER BY 1;

-- What was made on a partition alone, and what else a copy would lose, blocks it.
CREATE INDEX on_part ON erp_history."big$p0" (_load_id);
CREATE TRIGGER on_part BEFORE UPDATE ON erp_history."big$p0" FOR EACH ROW EXECUTE FUNCTION suppress_redundant_updates_trigger();
CREATE VIEW of_part AS TABLE erp_history."big$p1";
ALTER TABLE erp_history."big$p1" ENABLE ROW LEVEL SECURITY, ADD CONSTRAINT on_part CHECK (id >= 0);
CREATE PUBLICATION of_part FOR TABLE erp_history."big$p2";
SELECT drift.set_table('erp', 'big', reset => '{partition_by}');
SELECT message FROM drift.apply('erp', 'big');
DROP INDEX erp_history.on_part;
DROP TRIGGER on_part ON erp_history."big$p0";
DROP VIEW of_part;
ALTER TABLE erp_history."big$p1" DISABLE ROW LEVEL SECURITY, DROP CONSTRAINT on_part;
DROP PUBLICATION of_part;

-- What a partition has from its parent does not.
CREATE TABLE loads (id bigint PRIMARY KEY);
INSERT INTO loads SELECT generate_series(1, 100);
CREATE TRIGGER on_all BEFORE UPDATE ON erp_history.big FOR EACH ROW EXECUTE FUNCTION suppress_redundant_updates_trigger();
ALTER TABLE erp_history.big ADD FOREIGN KEY (_load_id) REFERENCES loads, ADD UNIQUE (id, _valid_from), ADD note text DEFAULT 'none';
SELECT message FROM drift.apply('erp', 'big');

CREATE TABLE everything (id int);
ALTER TABLE erp_history.big INHERIT everything, ADD mine int GENERATED ALWAYS AS IDENTITY;
SELECT drift.set_table('erp', 'big', partition_by => 'id');
SELECT message FROM drift.apply('erp', 'big');
ALTER TABLE erp_history.big NO INHERIT everything, DROP mine;

-- A generated column, a constraint that old versions break, the replica identity and the tablespace are carried over.
SET allow_in_place_tablespaces = on;
CREATE TABLESPACE regress_cold LOCATION '';
ALTER TABLE erp_history.big ADD twice int GENERATED ALWAYS AS (id * 2) STORED, ADD CONSTRAINT small CHECK (id < 5) NOT VALID,
    REPLICA IDENTITY FULL, SET TABLESPACE regress_cold;
SELECT message FROM drift.apply('erp', 'big');
SELECT max(twice), (SELECT relreplident FROM pg_class WHERE relname = 'big$p2'),
       (SELECT pg_get_constraintdef(oid) FROM pg_constraint WHERE conname = 'small' AND conrelid = 'erp_history.big'::regclass)
FROM erp_history.big;
SELECT tablename FROM pg_tables WHERE tablespace = 'regress_cold' ORDER BY 1;
SELECT drift.untrack('erp', 'big', drop_data => true);
DROP TABLESPACE regress_cold;
