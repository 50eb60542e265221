// Cards in words: their names, and why three are no set.

import { type Cards, type Feature, features } from "../../engine/cards";
import { seriesOf } from "../../platform/i18n/format";
import { t } from "../../platform/i18n/i18n";
import { genderOf } from "../../platform/i18n/names";

export const COLORS = ["blue", "orange", "ink"] as const;
export const FILLS = ["solid", "dotted", "hollow"] as const;
export const SHAPES = ["circle", "triangle", "square"] as const;

/** Starter has no fill feature. */
export const featureNames = (starter = false) =>
  [t("Number"), t("Shape"), t("Color"), t("Fill")].slice(0, starter ? 3 : 4);

export function cardName(card: number, starter: boolean): string {
  const [count, shape, color, fill] = features(card);
  const number = count + 1;
  const agreement = { number, gender: genderOf(SHAPES[shape]) };
  const shapes = [
    t("{number, plural, one{circle} other{circles}}", { number }),
    t("{number, plural, one{triangle} other{triangles}}", { number }),
    t("{number, plural, one{square} other{squares}}", { number }),
  ] as const;
  const colors = [
    t("agrees|blue", agreement),
    t("agrees|orange", agreement),
    t("agrees|ink", agreement),
  ] as const;
  const fills = [
    t("agrees|solid", agreement),
    t("agrees|dotted", agreement),
    t("agrees|hollow", agreement),
  ] as const;
  const words = { number, color: colors[color], shape: shapes[shape] };
  return starter
    ? t("card|{number} {color} {shape}", words)
    : t("card|{number} {color} {fill} {shape}", { ...words, fill: fills[fill] });
}

export const cardNames = (cards: Cards, starter: boolean) =>
  seriesOf(cards.map((card) => cardName(card, starter)));

/** Which of the cards has the odd value of a feature, or -1 if it spoils nothing. */
export function oddOne(cards: Cards, feature: Feature): number {
  const values = cards.map((card) => features(card)[feature]);
  if (cards.length < 3 || new Set(values).size !== 2) return -1;
  return values.findIndex((value) => values.indexOf(value) === values.lastIndexOf(value));
}

/** Why three cards are no set. Of several reasons it gives the easiest to see. */
export function whyNot(cards: Cards): string {
  const feature = ([2, 1, 0] as const).find((each) => oddOne(cards, each) >= 0) ?? 3;
  const at = (index: number) => features(cards[index] ?? 0)[feature];
  const index = oddOne(cards, feature);
  const [two, odd] = [at(index ? 0 : 1), at(index)];
  const named = (names: readonly [string, string, string]) => ({
    two: names[two],
    odd: names[odd],
  });
  if (feature === 0)
    return t("Two have {two, plural, one{# shape} other{# shapes}} and one has {odd}.", {
      two: two + 1,
      odd: odd + 1,
    });
  if (feature === 1)
    return t(
      "Two have {two, select, circle{circles} triangle{triangles} other{squares}} and one has {odd, select, circle{circles} triangle{triangles} other{squares}}.",
      named(SHAPES),
    );
  return feature === 2
    ? t(
        "Two are {two, select, blue{blue} orange{orange} other{ink}} and one is {odd, select, blue{blue} orange{orange} other{ink}}.",
        named(COLORS),
      )
    : t(
        "Two are {two, select, solid{solid} dotted{dotted} other{hollow}} and one is {odd, select, solid{solid} dotted{dotted} other{hollow}}.",
        named(FILLS),
      );
}
