"""The one rule that exists twice must say the same in both places."""

import json
import subprocess
from itertools import combinations

from attrmatch_shared.engine.cards import compare
from tests.support.processes import ROOT

JUDGE_EVERYTHING = """
import { compare } from "./src/game/cards/card";
const verdicts = [];
for (let a = 0; a < 81; a++)
  for (let b = a + 1; b < 81; b++)
    for (let c = b + 1; c < 81; c++) verdicts.push(compare([a, b, c]));
console.log(JSON.stringify({ verdicts }));
"""


def test_the_browser_agrees_with_the_engine_on_all_85320_triples():
    def run(*command, text):
        web = ROOT / "client/web"
        return subprocess.run(
            command, input=text, cwd=web, capture_output=True, text=True, check=True
        ).stdout

    bundle = run("npx", "--no", "--", "esbuild", "--bundle", text=JUDGE_EVERYTHING)
    browser = json.loads(run("node", text=bundle))
    assert len(browser["verdicts"]) == 85_320
    assert browser["verdicts"] == [list(compare(cards)) for cards in combinations(range(81), 3)]
