// Streams SNAP's raw Pokec files. They have no header, and their quotes are plain text, so they are no CSV.
import { InputError } from "../errors.ts";
import { openInput, type Watch } from "../io/index.ts";
import { quoted } from "../wording.ts";

export const FIELDS = [
  "user_id",
  "public",
  "completion_percentage",
  "gender",
  "region",
  "last_login",
  "registration",
  "AGE",
  "body",
  "I_am_working_in_field",
  "spoken_languages",
  "hobbies",
  "I_most_enjoy_good_food",
  "pets",
  "body_type",
  "my_eyesight",
  "eye_color",
  "hair_color",
  "hair_type",
  "completed_level_of_education",
  "favourite_color",
  "relation_to_smoking",
  "relation_to_alcohol",
  "sign_in_zodiac",
  "on_pokec_i_am_looking_for",
  "love_is_for_me",
  "relation_to_casual_sex",
  "my_partner_should_be",
  "marital_status",
  "children",
  "relation_to_children",
  "I_like_movies",
  "I_like_watching_movie",
  "I_like_music",
  "I_mostly_like_listening_to_music",
  "the_idea_of_good_evening",
  "I_like_specialties_from_kitchen",
  "fun",
  "I_am_going_to_concerts",
  "my_active_sports",
  "my_passive_sports",
  "profession",
  "I_like_books",
  "life_style",
  "music",
  "cars",
  "politics",
  "relationships",
  "art_culture",
  "hobbies_interests",
  "science_technologies",
  "computers_internet",
  "education",
  "sport",
  "movies",
  "travelling",
  "health",
  "companies_brands",
  "more",
] as const;

export type Field = (typeof FIELDS)[number];

const POSITIONS = Object.fromEntries(FIELDS.map((field, position) => [field, position]));
const MISSING = "null";

export interface Profile {
  /** Empty where the field is missing. */
  text(field: Field): string;
  number(field: Field): number | null;
}

/** An InputError that `visit` throws gets the file and the line in front. */
async function readLines(path: string, watch: Watch, visit: (line: string) => void): Promise<void> {
  const input = await openInput(path, watch);
  if (input.format !== "text")
    throw new InputError(`${path} is not text. Give the file as SNAP publishes it.`);
  let lineNumber = 0;
  for await (const piece of input.pieces) {
    try {
      for (const line of piece.slice(0, -1).split("\n")) {
        lineNumber++;
        if (line !== "") visit(line);
      }
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      throw new InputError(`${path}, line ${lineNumber}: ${error.message}`);
    }
  }
}

function profileOf(line: string): Profile {
  const cells = line.split("\t");
  if (cells.at(-1) === "") cells.pop();
  if (cells.length !== FIELDS.length) {
    throw new InputError(
      `a profile has ${FIELDS.length} fields, and this has ${cells.length}. Is the file cut off, or another one?`,
    );
  }
  const text = (field: Field) => (cells[POSITIONS[field]] === MISSING ? "" : cells[POSITIONS[field]].trim());
  const number = (field: Field) => {
    const cell = text(field);
    if (Number.isNaN(Number(cell)))
      throw new InputError(`${field} is ${quoted(cell)}, and should be a number.`);
    return cell === "" ? null : Number(cell);
  };
  return { text, number };
}

export function readProfiles(path: string, watch: Watch, visit: (profile: Profile) => void): Promise<void> {
  return readLines(path, watch, (line) => visit(profileOf(line)));
}

export function readRelationships(
  path: string,
  watch: Watch,
  visit: (from: number, to: number) => void,
): Promise<void> {
  return readLines(path, watch, (line) => {
    const ids = /^(\d+)\t(\d+)$/.exec(line);
    if (!ids)
      throw new InputError("a link is two user ids with a tab between. Is the file cut off, or another one?");
    visit(Number(ids[1]), Number(ids[2]));
  });
}
