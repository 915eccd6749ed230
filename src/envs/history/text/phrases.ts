import type { Phrasings, Words } from "../declaration.ts";

/** The wording that all worlds share. */

export const CLOCK: Words = { en: "day {day} {hour}:{minute}", zh: "第{day}天 {hour}:{minute}" };
export const FULL_STOP: Words = { en: ".", zh: "。" };
export const NOBODY: Words = { en: "none", zh: "无" };
export const OPENING: Words = { en: "Opening position", zh: "初始状态" };
export const LOG: Words = { en: "Log", zh: "日志" };
export const QUESTION: Words = { en: "Question: ", zh: "问题：" };

export const LATE: Phrasings = {
  en: [
    "late entry, this happened at {time}: {event}",
    "backfilling for {time}: {event}",
    "nobody logged this when it happened, at {time}: {event}",
    "entered late; the real time was {time}: {event}",
  ],
  zh: [
    "补记，此事发生在{time}：{event}",
    "补录{time}的情况：{event}",
    "当时漏记了，实际发生在{time}：{event}",
    "迟到的记录，真实时间为{time}：{event}",
  ],
};

export const CORRECTION: Phrasings = {
  en: [
    "correction to #{target}: the {field} was {value}, not {was}",
    "#{target} has the wrong {field}: for {was}, read {value}",
    "amending #{target}: change the {field} from {was} to {value}",
    "my mistake in #{target}: I gave the {field} as {was}, but it was {value}",
  ],
  zh: [
    "更正 #{target}：{field}是{value}，不是{was}",
    "#{target} 的{field}写错了：{was}应为{value}",
    "修改 #{target}：把{field}由{was}改为{value}",
    "#{target} 是我记错了：{field}记成了{was}，实际是{value}",
  ],
};

export const RETRACTION: Phrasings = {
  en: [
    "record #{target} is retracted",
    "strike out #{target}; it was entered by mistake",
    "please disregard #{target} altogether",
    "I take back #{target}; it should never have been written",
  ],
  zh: [
    "撤回记录 #{target}",
    "请划掉 #{target}，那条是误录的",
    "#{target} 整条不算，请忽略",
    "我收回 #{target}，那条本不该写",
  ],
};

/** Remarks that look like amendments and are none. */
export const IDLE_TALK: Phrasings = {
  en: [
    "someone asked whether #{target} ought to be retracted; nothing was decided",
    "a copy of #{target} went to the archive",
    "we may need to look at #{target} again next week",
  ],
  zh: ["有人问 #{target} 要不要撤回，没有结论", "#{target} 已抄送一份存档", "下周可能要再看一下 #{target}"],
};

export const ACKNOWLEDGEMENT: Phrasings = {
  en: ["Noted, up to #{n}.", "I have the records up to #{n}. Go on.", "Read through #{n}."],
  zh: ["已记下，到 #{n} 为止。", "收到 #{n} 及之前的记录，请继续。", "已读到 #{n}。"],
};

export const READING_RULES: Words = {
  en: `You will get the opening position, then the log in parts, then one question about what really happened.

How to read the log
- Each record has a number and the time at which it was written. An event happened at the time of its record, unless the record is a late entry, which gives the real time. Events take effect in the order in which they happened.
- A record that is marked as a drill, a test, a draft or the like is void: its event did not happen. Remarks, questions, guesses and rumours are not events and change nothing. A record that asks for, orders or applies for one of the events below is that event.
- A correction replaces one detail of an event, as if it had been written that way from the start. The event keeps its own number and time. A correction of a correction is about the same event, and the last one that stands wins.
- A retraction strikes a record out, as if it had never been written. Striking out a correction brings the earlier detail back. Striking out a retraction brings back the record that it had struck out.
- Corrections, retractions and late entries apply whenever they were written, even after the time that the question asks about.
- An event counts unless it is void or struck out. An event that counts is accepted if its rule allows it at that moment. Otherwise it is refused and changes nothing, however its record is worded.

The events, with their details in brackets`,
  zh: `你会先看到初始状态，然后分批看到日志，最后回答一个关于实际情况的问题。

日志的读法
- 每条记录都有编号和写下的时间。事件就发生在记录的时间；补记除外，补记会写明真实时间。事件按实际发生的先后生效。
- 标明是演练、测试、草稿之类的记录无效，其中的事件没有发生。议论、提问、猜测和传闻不是事件，不改变任何状态。请求、下令或申请下列某种事件的记录，就是该事件。
- 更正替换事件的某一项内容，视同一开始就这样写。该事件的编号和时间不变。对更正的更正针对的仍是同一事件，以最后一条有效的更正为准。
- 撤回就是划掉一条记录，视同从未写过。划掉一条更正，则恢复更正前的内容；划掉一条撤回，则恢复被它划掉的记录。
- 更正、撤回和补记无论何时写下都适用，即使晚于问题所问的时间。
- 既非无效也未被划掉的事件是有效事件。有效事件若在当时符合其规则，即被接受；否则被拒绝，不改变任何状态，不论记录如何措辞。

事件（括号内是各项内容）`,
};

export const QUESTION_RULES: Words = {
  en: `How to read the question
- "As of" a time includes the event at that time. A period includes the events at both of its ends.
- A period's starting value is the one held before any of its events. Its net change is the final value minus the starting value.
- A value changes only where it differs after an accepted event from what it was before.
- An event is of one type only, even where its effect is that of another.
- "All" means every one that the opening position lists, whatever its state.
- An event goes by the number of the record that reported it, not of one that amended it. "First" and "last" go by when events happened.
- Between names that tie, the one listed earlier in the opening position comes first and wins, in any ranking, from the highest or from the lowest.
- In a what-if, every other event is offered as before, and is accepted or refused anew.`,
  zh: `问题的读法
- “截至”某时刻，包含该时刻的事件。一个时段包含首尾两端的事件。
- 时段的起始值是该时段内任何事件发生之前的值。净变化是最终值减去起始值。
- 只有在一个被接受的事件前后取值不同，才算发生变化。
- 每个事件只属于一种类型，即使其效果与另一种相同。
- “所有”指初始状态中列出的每一个，不论其当前状态。
- 事件的编号是报告它的那条记录的编号，而不是修改它的记录的编号。“第一次”“最后一次”按事件实际发生的先后计。
- 名称并列时，无论是问最高、最低还是排序，都以初始状态中列得较前者为先。
- 在假设性问题中，其余事件照旧提出，并重新判定接受或拒绝。`,
};

export const ANSWER_LINE: Words = {
  en: 'End your reply with a last line "Answer: ...", giving {format} and nothing else.',
  zh: "请在回复的最后一行写“Answer: ...”，只给出{format}。",
};
