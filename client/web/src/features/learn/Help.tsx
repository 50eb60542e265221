// How to play, drawn with real cards and judged by the real check bar.

import type { Cards } from "../../engine/cards";
import { FORMAT_WORDS } from "../../formats.gen";
import { CardRow, Sign } from "../../game/cards/Face";
import { CheckBar } from "../../game/play/CheckBar";
import { rich, t } from "../../platform/i18n/i18n";
import { navigate, remembered } from "../../platform/routing/router";
import { pathTo } from "../../platform/routing/routes";
import { Screen } from "../../ui/Screen";
import "./Help.css";

const featureExamples = (): [string, Cards][] => [
  [t("Number: one, two or three"), [0, 1, 2]],
  [t("Shape: circle, triangle or square"), [9, 12, 15]],
  [t("Color: blue, orange or ink"), [6, 15, 24]],
  [t("Fill: solid, dotted or hollow"), [18, 45, 72]],
];

const Example = ({ cards, children }: { cards: Cards; children: string }) => (
  <figure>
    <CardRow cards={cards} />
    <CheckBar cards={cards} />
    <figcaption>{children}</figcaption>
  </figure>
);

/** From the lessons it goes back to them, since their page knows where they lead. */
function toLessons(click: Event) {
  if (!remembered().returns) return;
  click.preventDefault();
  history.back();
}

export function Help() {
  const back = () => (remembered().depth ? history.back() : navigate(pathTo("home")));
  return (
    <Screen
      kind="wide"
      title={t("How to play")}
      footer={
        <>
          <a class="button" href={pathTo("learn")} onClick={toLessons}>
            {t("Learn to play")}
          </a>
          <button type="button" class="primary" onClick={back}>
            {t("Back to the game")}
          </button>
        </>
      }
    >
      <div class="column">
        {" "}
        <section class="panel prose stack">
          <h2>{t("Find a set")}</h2>
          <Example cards={[39, 40, 41]}>{t("A set. Only the number differs.")}</Example>
          <p>
            {rich(
              "Take one feature at a time. On all three cards it must be the same ({same}), or on all three it must differ ({different}). If it is two of one kind and one of another ({mixed}), there is no set.",
              {
                same: <Sign of="same" />,
                different: <Sign of="different" />,
                mixed: <Sign of="mixed" />,
              },
            )}
          </p>

          <Example cards={[0, 40, 80]}>{t("Also a set. Everything differs.")}</Example>
          <Example cards={[60, 61, 8]}>{t("Not a set. Two are hollow and one is solid.")}</Example>
          <p>{t("A miss costs no points, but you wait a moment before you can pick again.")}</p>
        </section>
        <section class="panel prose stack">
          <h2>{t("The one-partner trick")}</h2>
          <p>{t("Any two cards are completed by exactly one third card. So choose two:")}</p>
          <figure class="two">
            <CardRow cards={[3, 40]} />
          </figure>
          <p>
            {t(
              "One and two need three. Two triangles need triangles. Blue and orange need ink. Solid and dotted need hollow. Now look for just that card:",
            )}
          </p>
          <Example cards={[3, 40, 77]}>{t("If it is not on the table, try another pair.")}</Example>
        </section>
        <section class="panel prose stack">
          <h2>{t("New cards")}</h2>
          <p>
            {t(
              "A set leaves the table and three cards from the deck take its place. When the table holds no set at all, the game says so and adds three more. So while you are looking, there is always a set to find. The round ends when the deck is empty and no set is left.",
            )}
          </p>
          <h2>{t("Modes")}</h2>
          <dl>
            <dt>{t("Starter")}</dt>
            <dd>{t("27 solid cards, so only three features, and no clock on show.")}</dd>
            <dt>{t("Full deck")}</dt>
            <dd>{t("All 81 cards, against a stopwatch that starts at your first tap.")}</dd>
            <dt>{t("Puzzle")}</dt>
            <dd>{t("Twelve cards that stay put and hide exactly six sets. Find them all.")}</dd>
            <dt>{t("Daily")}</dt>
            <dd>{t("One Puzzle a day, the same for everyone. Solve it each day for a streak.")}</dd>
            <dt>{t("Against the clock")}</dt>
            <dd>
              {t(
                "Most sets in 1, 2, 3 or 5 minutes, in Starter or Full deck. The cards never run out. Choose it with the stopwatch beside the modes.",
              )}
            </dd>
          </dl>
          <h2>{t("Hints")}</h2>
          <p>
            {t(
              "Hint lights one card of a set, then a second. The third is left to you. If you have picked cards, it goes on from them, or tells you that they lead nowhere. A round with a hint sets no best time, and nor does a deal that you have seen before.",
            )}
          </p>
        </section>
      </div>
      <div class="column">
        {" "}
        <section class="panel prose stack">
          <h2>{t("Every card has four features")}</h2>
          {featureExamples().map(([caption, cards]) => (
            <figure key={caption}>
              <CardRow cards={cards} />
              <figcaption>{caption}</figcaption>
            </figure>
          ))}
        </section>
        <section class="panel prose stack">
          <h2>{t("Racing")}</h2>
          <p>
            {t(
              "Race a friend makes a room. Others come in by its link, its QR code or its five-letter code, to race or to watch. The host chooses the mode, the finish line and the format:",
            )}
          </p>
          <dl>
            {Object.entries(FORMAT_WORDS).flatMap(([name, { title, summary }]) => [
              <dt key={name}>{title()}</dt>,
              <dd key={`${name} is`}>{summary()}</dd>,
            ])}
          </dl>
          <p>
            {t(
              "Against the clock, everyone plays to the last second, and a latecomer joins on the time left. In a race to a number of sets, the host can let everyone finish. Otherwise, once someone has finished, the rest get as long again, and at least a minute.",
            )}
          </p>
          <p>
            {t(
              "A slow connection is allowed for, and if yours drops you come back to the same table. With nobody around, try a quick race, add a bot matched to your pace, or send a challenge link from your results.",
            )}
          </p>
          <h2>{t("Even it out")}</h2>
          <p>
            {t(
              "The cards stay the same for all, but each racer gets a target from their recent pace: a parent may need 6 sets and a child 2. The first to reach their own wins, or against the clock the highest share of it. Targets change as you improve, and the host can set anyone's by tapping their name. An evened race sets no best time.",
            )}
          </p>
          <h2>{t("Matches and teams")}</h2>
          <p>
            {t(
              "Each round gives you a point for every rival you beat. After 3, 5 or 10 rounds, or when the host ends an open-ended match, the most points make the champion. In a knockout the slower half drops out each round, down to a final of two.",
            )}
          </p>
          <p>
            {t(
              "In teams you still play your own table. A team scores the average of its racers' points, so a smaller one is at no disadvantage. The host finds rounds and teams under More settings.",
            )}
          </p>
        </section>
        <section class="panel prose stack">
          <h2>{t("Keyboard and color")}</h2>
          <p>
            {rich(
              "Each card has a key, which shows once you press one: start with {q} or wherever that key sits on your keyboard. Arrows move and {space} picks. {esc} unpicks, and {slash} asks for a hint.",
              {
                q: <kbd>Q</kbd>,
                space: <kbd>{t("key|Space")}</kbd>,
                esc: <kbd>Esc</kbd>,
                slash: <kbd>/</kbd>,
              },
            )}
          </p>
          <p>
            {t(
              "Color marks, in Settings, tick a corner: top left for blue, top right for orange, bottom right for ink.",
            )}
          </p>
          <figure class="marks">
            <CardRow cards={[1, 10, 19]} />
          </figure>
        </section>
      </div>{" "}
    </Screen>
  );
}
