import type { Operators } from "./operator.ts";
import { netChanges, peaks, ranked, tallies, valuesAsked } from "./steps.ts";

export const ranking: Operators = {
  highest: {
    en: "Of all the {kinds}, which has the highest {quantity} {when}?",
    zh: "{when}，所有{kinds}中哪一个的{quantity}最高？",
    format: "name",
    solve: (reading, question, work) => ranked(valuesAsked(reading, question, work), work)[0],
  },
  lowest: {
    en: "Of all the {kinds}, which has the lowest {quantity} {when}?",
    zh: "{when}，所有{kinds}中哪一个的{quantity}最低？",
    format: "name",
    solve: (reading, question, work) => ranked(valuesAsked(reading, question, work), work, "up")[0],
  },
  "runner-up": {
    en: "When the {kinds} are ranked by {quantity} {when}, highest first, which comes second?",
    zh: "{when}，把所有{kinds}按{quantity}从高到低排列，排第二的是哪一个？",
    format: "name",
    solve: (reading, question, work) => ranked(valuesAsked(reading, question, work), work)[1],
  },
  order: {
    en: "Rank all the {kinds} by {quantity} {when}, highest first.",
    zh: "{when}，请把所有{kinds}按{quantity}从高到低排列。",
    format: "names",
    solve: (reading, question, work) => ranked(valuesAsked(reading, question, work), work),
  },
  "bottom-three": {
    en: "Rank all the {kinds} by {quantity} {when}, lowest first, and give the first three.",
    zh: "{when}，请把所有{kinds}按{quantity}从低到高排列，只写出前三个。",
    format: "names",
    solve: (reading, question, work) => ranked(valuesAsked(reading, question, work), work, "up").slice(0, 3),
  },
  "order-by-count": {
    en: 'Count the accepted "{event}" events {span} by their {role}. Rank all the {kinds} by that count, highest first.',
    zh: "{span}，把被接受的“{event}”事件按{role}分别计数。请把所有{kinds}按次数从多到少排列。",
    format: "names",
    solve: (reading, question, work) => ranked(tallies(reading, question, true, work), work),
  },
  "order-by-total": {
    en: 'Add up the {amount} of the accepted "{event}" events {span} by their {role}. Rank all the {kinds} by that total, highest first.',
    zh: "{span}，把被接受的“{event}”事件的{amount}按{role}分别求和。请把所有{kinds}按总和从高到低排列。",
    format: "names",
    solve: (reading, question, work) => ranked(tallies(reading, question, true, work), work),
  },
  "order-by-change": {
    en: "Rank all the {kinds} by their net change in {quantity} {span}, from the most positive to the most negative.",
    zh: "{span}，请把所有{kinds}按{quantity}的净变化（带正负号）从高到低排列。",
    format: "names",
    solve: (reading, question, work) => ranked(netChanges(reading, question, work), work),
  },
  "order-by-peak": {
    en: "Rank all the {kinds} by the highest {quantity} that each had {span}, the starting value included. Give the highest first.",
    zh: "{span}，请把所有{kinds}按各自{quantity}的最高值（含起始值）从高到低排列。",
    format: "names",
    solve: (reading, question, work) => ranked(peaks(reading, question, work), work),
  },
};
