// The result of a game at one screen. People stay in their seats' order, and no miss is counted.

import { Fellows } from "../../game/partners/Fellows";
import { Hero } from "../../game/review/Hero";
import { dotted, setsOf } from "../../platform/i18n/format";
import { rich, t } from "../../platform/i18n/i18n";
import { listOf } from "../../platform/i18n/words";
import { Avatar } from "../../ui/Avatar";
import { Confetti } from "../../ui/Confetti";
import { Screen } from "../../ui/Screen";
import { feats } from "./feats";
import { type Game, hasFreeSet } from "./game";
import type { Person } from "./people";
import "../match/Awards.css";

interface Props {
  game: Game;
  people: Person[];
  onAgain(): void;
  onChange(): void;
}

export function Outcome({ game, people, onAgain, onChange }: Props) {
  const { together, finds, run } = game;
  const sets = people.map((_, who) => finds.filter((find) => find.who === who).length);
  const won = finds.length > 0;
  const winners = people.filter((_, who) => together || sets[who] === Math.max(...sets));
  const names = listOf(winners.map(({ name }, index) => <bdi key={index}>{name}</bdi>));
  const headline = !won
    ? t("The round is over")
    : together
      ? t("{sets} together!", { sets: setsOf(finds.length) })
      : winners.length > 1
        ? rich("{names} share first place", { names })
        : rich("{name} wins!", { name: names });
  const said = feats(game);
  return (
    <Screen
      kind="page"
      title={t("Results")}
      footer={
        <div class="row">
          <button type="button" onClick={onChange}>
            {t("Change settings")}
          </button>
          <button type="button" class="primary" onClick={onAgain}>
            {t("Play again")}
          </button>
        </div>
      }
    >
      <section class="outcome vstack" aria-label={t("Results")}>
        {won && <Confetti />}
        <Fellows people={winners} />
        <Hero headline={headline} won={won}>
          {together && run.status === "finished" && (
            <p class="praise">{t("No sets left. Well played!")}</p>
          )}
        </Hero>
        <ul class="awards" aria-label={t("Players")}>
          {people.map(({ name, avatar }, who) => (
            <li key={avatar.color}>
              <Avatar of={avatar} />
              <span>
                <b>
                  <bdi>{name}</bdi>
                </b>
                <small>{dotted(!together && sets[who] && setsOf(sets[who]), said[who])}</small>
              </span>
            </li>
          ))}
        </ul>
        {hasFreeSet(game) && (
          <p class="muted small">
            {t("The last three cards always make a set, so they count for nobody.")}
          </p>
        )}
      </section>
    </Screen>
  );
}
