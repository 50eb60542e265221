import assert from "node:assert/strict";
import { test } from "node:test";
import { startClient } from "./support";

for (const code of [1012, 4000]) {
  test(`closing with ${code} after every welcome backs off`, (t) => {
    const { server } = startClient(t);
    const waits = Array.from({ length: 8 }, () => {
      const wait = server.drop(code);
      server.welcome();
      return wait;
    });
    assert.ok(waits[0] <= 100, `${waits}`);
    assert.ok(
      waits.slice(5).every((wait) => wait >= 1000 && wait <= 2000),
      `${waits}`,
    );
  });
}

test("the backoff starts over after a connection that lasted", (t) => {
  const { server, pass } = startClient(t);
  for (let failures = 0; failures < 6; failures++) server.drop();
  server.welcome();
  pass(6000);
  assert.ok(server.drop() <= 100);
});

test("a ping that nothing answers ends the connection", (t) => {
  const { connection, pass } = startClient(t);
  connection.ping();
  pass(2499);
  assert.equal(connection.status.value, "online");
  pass(1);
  assert.equal(connection.status.value, "lost");
});
