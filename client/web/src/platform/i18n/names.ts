// The names that the server makes up, such as "Calm Otter", as each reader's language has them.

import { t, translated } from "./i18n";

/** For words that agree with a noun. */
export const genderOf = (noun: string) => t("gender|{noun, select, other{m}}", { noun });

export const animalName = (animal: string) =>
  translated(`animal|${animal}`) ?? animal.charAt(0).toUpperCase() + animal.slice(1);

/** A name that someone typed comes back as it is. */
export function shownName(name: string): string {
  const [, mood, noun = "", number = ""] = name.match(/^(\w+) ([A-Z][a-z]+)( \d+)?$/) ?? [];
  const animal = translated(`animal|${noun.toLowerCase()}`);
  const generated =
    animal &&
    translated(`agrees|${mood} {animal}`, {
      animal,
      gender: genderOf(noun.toLowerCase()),
      number: 1,
    });
  return generated ? generated + number : (translated(`name|${name}`) ?? name);
}
