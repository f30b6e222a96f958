import { describe, expect, test } from 'vitest';
import { isolateMachine } from '../kernels/support.ts';
import { edit, ranIn, rerun, runningAll, sharedKernel } from './support.ts';

isolateMachine();
const open = sharedKernel();
const afterRunAll = runningAll(open);
let files = 0;

/** How each connects, runs a statement, and reads `SUM` in the ways that people do. */
const WAYS = {
  sqlite3: {
    connect: (place) => `import sqlite3\ncon = sqlite3.connect("${place}")\ncur = con.cursor()`,
    write: (sql) => `cur.execute("${sql}");`,
    reads: [
      'print(cur.execute("SUM").fetchone()[0])',
      'cur.execute(query)\nfor row in cur: print(row[0])',
      'def ask(sql): return con.execute(sql).fetchall()\nprint(ask("SUM")[0][0])',
      'print(pd.read_sql(query, con).iloc[0, 0])',
    ],
  },
  DuckDB: {
    connect: (place) => `import duckdb\ncon = duckdb.connect("${place}")\ncur = con.cursor()`,
    write: (sql) => `cur.execute("${sql}");`,
    reads: [
      'print(con.execute("SUM").fetchall()[0][0])',
      'cur.execute(query)\nprint(cur.fetchone()[0])',
      'def ask(sql): return con.sql(sql).df()\nprint(int(ask("""-- insert nothing;\nSUM""").iloc[0, 0]))',
      'print(con.table("t").sum("x").fetchall()[0][0])',
    ],
  },
  SQLAlchemy: {
    connect: (place) =>
      `from sqlalchemy import create_engine, text\nfrom sqlalchemy.orm import Session\nengine = create_engine("sqlite:///${place}")`,
    write: (sql) => `with engine.begin() as c: c.execute(text("${sql}"))`,
    reads: [
      'with engine.connect() as c: print(c.execute(text("SUM")).scalar())',
      'with Session(engine) as s: print(s.execute(text(query)).all()[0][0])',
      'print(pd.read_sql(query, engine).iloc[0, 0])',
    ],
  },
};

describe.each(Object.entries(WAYS))('through %s', (_, { connect, write, reads }) => {
  const SUM = 'select sum(x) from t';
  const cellsFor = (place) => [
    `import pandas as pd\nquery = "${SUM}"\nn = 1`,
    connect(place),
    write('create table if not exists t(x int)'),
    write('insert into t values ({n})').replace('"insert', 'f"insert'),
    ...reads.map((read) => read.replace('SUM', SUM)),
  ];
  const readers = reads.map((_, index) => `c${index + 4}`);
  const sums = (notebook) => [...new Set(notebook.texts.slice(4))];

  async function afterLooks(place) {
    const notebook = await afterRunAll(cellsFor(place));
    for (const id of [...readers, ...readers]) expect(ranIn(await notebook.run({ cellIds: [id] }))).toEqual([id]);
    expect([sums(notebook), [...new Set(notebook.states)]]).toEqual([['1\n'], ['fresh']]);
    return notebook;
  }

  test('a look at a database in memory runs nothing else, and a changed write reaches each reader', async () => {
    const notebook = await afterLooks(':memory:');
    await notebook.act(edit(3, write('insert into t values (5)')));
    expect([sums(notebook), [...new Set(notebook.states)]]).toEqual([['5\n'], ['fresh']]);
  });

  test('a write to a database on disk is repeated only when it is asked for, and then reaches each reader', async () => {
    const notebook = await afterLooks(`${files++}.db`);
    expect(ranIn(await notebook.act(edit(0, cellsFor('')[0].replace('n = 1', 'n = 2'))))).toEqual(['c0']);
    expect(notebook.runner.status('c3')).toMatchObject({ state: 'stale', hold: 'costly' });
    expect(ranIn(await notebook.act(rerun(3)))).toEqual(['c3', ...readers]);
    expect(sums(notebook)).toEqual(['3\n']);
  });

  test('in a new kernel, a write to disk needs a yes before it runs for a reader', async () => {
    const needs = async (place) =>
      (await open(cellsFor(place))).runner.plan({ cellIds: ['c4'] }).cells.find(({ cellId }) => cellId === 'c3').needs;
    expect([await needs('new.db'), await needs(':memory:')]).toEqual([['costly'], []]);
  });
});

test.each(['sqlite3', 'duckdb'])('the rows of a query through %s can be fetched by later cells', async (library) => {
  const notebook = await afterRunAll([
    `import ${library}\ncur = ${library}.connect(":memory:").cursor()`,
    'cur.execute("create table t as select 1 as x union all select 2");',
    'print(cur.execute("select x from t").fetchone())',
    'print(cur.fetchall())',
  ]);
  expect(ranIn(await notebook.act(rerun(3)))).toEqual(['c2', 'c3']);
  expect(ranIn(await notebook.act(edit(2, 'cur.execute("select x * 2 from t");')))).toEqual(['c2', 'c3']);
  expect(notebook.texts[3]).toBe('[(2,), (4,)]\n');
});

test.each([
  'con.append("t", pd.DataFrame({"x": [N]}));',
  'con.sql("select N").insert_into("t")',
  'con.execute("".join(["ins", "ert into t values (N)"]));',
  'for sql in [query, "insert into t values (N)"]: con.execute(sql)',
  'con.sql("with n as (select N) insert into t select * from n")',
])('a write that is spelled %s reaches a relation, and no look repeats it', async (write) => {
  const notebook = await afterRunAll([
    `import duckdb, pandas as pd\ncon = duckdb.connect("${files++}.db")\nquery = "select sum(x) from t"\nn = 1`,
    'con.execute("create table t(x int)");',
    'total = con.sql(query)',
    write.replace('N', '1'),
    'print(total.fetchall())',
  ]);
  expect(ranIn(await notebook.act(rerun(4)))).toEqual(['c4']);
  expect(ranIn(await notebook.act(edit(3, write.replace('N', '2'))))).toEqual(['c3', 'c4']);
  expect(notebook.texts[4]).toBe('[(3,)]\n');
  await notebook.act(edit(1, 'con.execute("create table if not exists t(x int)");'));
  expect(notebook.runner.status('c3')).toMatchObject({ state: 'stale', hold: 'costly' });
});

test("a look through SQLAlchemy's classes repeats no write", async () => {
  const notebook = await afterRunAll([
    `from sqlalchemy import create_engine, orm, select
class Base(orm.DeclarativeBase): pass
class User(Base):
    __tablename__ = "users"
    id: orm.Mapped[int] = orm.mapped_column(primary_key=True)`,
    'engine = create_engine("sqlite:///users.db")\nBase.metadata.create_all(engine)\nsession = orm.Session(engine)',
    'user = User()\nsession.add(user)\nsession.commit()',
    'print(session.query(User).count(), [each.id for each in session.scalars(select(User))])',
    'print(user.id)',
  ]);
  expect(ranIn(await notebook.act(rerun(4)))).toEqual(['c4']);
  expect(ranIn(await notebook.act(rerun(3)))).not.toContain('c2');
  expect(notebook.texts.slice(3)).toEqual(['1 [1]\n', '1\n']);
  await notebook.act(rerun(2));
  expect(notebook.texts.slice(3)).toEqual(['2 [1, 2]\n', '2\n']);
});
