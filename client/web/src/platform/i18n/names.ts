// The names that the server makes up, such as "Calm Otter", as each reader's language has them.

import type { NameKey } from "../../protocol.gen";
import { t, translated } from "./i18n";

/** For words that agree with a noun. */
export const genderOf = (noun: string) => t("gender|{noun, select, other{m}}", { noun });

const capitalized = (word: string) => word.charAt(0).toUpperCase() + word.slice(1);

export const animalName = (animal: string) => translated(`animal|${animal}`) ?? capitalized(animal);

/** A name that someone typed has no parts, and comes back as it is. */
export function shownName(name: string, parts?: NameKey | null): string {
  if (!parts) return name;
  const { key, animal, number } = parts;
  if (!animal) return translated(`name ${key}`) ?? name;
  const values = { animal: animalName(animal), gender: genderOf(animal), number: 1 };
  const words = translated(`agrees|${capitalized(key)} {animal}`, values);
  return words ? words + (number ? ` ${number}` : "") : name;
}
