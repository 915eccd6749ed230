import { defineWorld, NONE } from "../declaration.ts";

const MOST_BONUS = 15;
const DIPLOMA = 10;
const student = { is: "student", label: { en: "student", zh: "学生" } } as const;

export const courses = defineWorld({
  name: "courses",
  theme: "education",
  summary: "seats, pass marks, and credits that unlock harder courses until a diploma spends them",
  setting: {
    en: "This is the register of an evening school. A student has at most one current course, and may take the same course again for full credit. A course's class size is the number of students whose current course it is.",
    zh: "这是一所夜校的教务日志。每名学生最多有一门在读课程；同一门课可以反复修读，学分照给。课程的在读人数就是以它为在读课程的学生人数。",
  },
  entities: {
    course: {
      noun: ["course", "courses", "课程"],
      names: {
        en: "Algebra, Botany, Chemistry, Drawing, Economics, Geology, Logic, Music",
        zh: "代数, 植物学, 化学, 素描, 经济学, 地质学, 逻辑学, 音乐",
      },
      count: [3, 3, 4, 5, 6],
    },
    student: {
      noun: ["student", "students", "学生"],
      names: {
        en: "Lena, Milo, Nadia, Omar, Petra, Quinn, Rosa, Sami, Tara, Viktor",
        zh: "小林, 小米, 小宁, 小欧, 小佩, 小秦, 小荣, 小苏, 小唐, 小魏",
      },
    },
  },
  variables: {
    seats: { of: "course", label: { en: "seat limit", zh: "名额" }, start: [1, 3], constant: true },
    needs: { of: "course", label: { en: "prerequisite", zh: "先修学分" }, start: [2, 7], constant: true },
    mark: { of: "course", label: { en: "pass mark", zh: "及格线" }, start: [50, 75], constant: true },
    worth: { of: "course", label: { en: "credit value", zh: "课程学分" }, start: [2, 5], constant: true },
    size: { of: "course", label: { en: "class size", zh: "在读人数" }, start: 0 },
    current: { of: "student", holds: "course", label: { en: "current course", zh: "在读课程" }, start: NONE },
    credits: { of: "student", label: { en: "credit balance", zh: "学分余额" }, start: [2, 9] },
    bonus: { of: "student", label: { en: "exam bonus", zh: "考试加分" }, start: [0, 8] },
    total: { of: "student", label: { en: "result total", zh: "累计成绩" }, start: [0, 90] },
  },
  open({ seats, needs, current, credits }, rng) {
    const [entry, harder] = rng.shuffle([0, 1, 2]);
    const [first, second] = rng.shuffle([0, 1, 2]);
    // Without a course that is open to all, a diploma could shut a student out for good.
    needs[entry] = 0;
    seats[entry] = 2;
    current[first] = entry;
    current[second] = harder;
    credits[second] = Math.max(credits[second], needs[harder]);
  },
  derive({ current, size }) {
    size.fill(0);
    for (const course of current) if (course !== NONE) size[course]++;
  },
  invariant: ({ size, seats, credits, bonus }) =>
    size.every((taken, course) => taken <= seats[course]) &&
    credits.every((held, student) => held >= 0 && bonus[student] <= MOST_BONUS),
  events: (event) => [
    event({
      name: { en: "enrolment", zh: "选课" },
      weight: 4,
      fields: { student, course: { is: "course", label: { en: "course", zh: "课程" } } },
      rule: {
        en: "The course becomes the student's current course. This costs no credits. Refused if the student has a current course, if the student's credit balance is below the prerequisite, or if the class size has reached the seat limit.",
        zh: "该课程成为学生的在读课程，不扣学分。若学生已有在读课程、其学分余额低于先修学分，或在读人数已达名额，则拒绝。",
      },
      allowed: ({ current, credits, needs, size, seats }, { student, course }) =>
        current[student] === NONE && credits[student] >= needs[course] && size[course] < seats[course],
      apply({ current }, { student, course }) {
        current[student] = course;
      },
      say: {
        en: [
          "{student} applied to enrol in {course}",
          "enrolment form from {student}, for {course}",
          "{course} got an enrolment request from {student}",
        ],
        zh: ["{student}申请选修{course}", "{student}交来选课表，选的是{course}", "{course}收到{student}的选课申请"],
      },
    }),
    event({
      name: { en: "exam", zh: "考试" },
      weight: 4,
      fields: { student, score: { is: [35, 95], label: { en: "score", zh: "卷面分" } } },
      rule: {
        en: "The result is the score plus the student's exam bonus, with no cap. Pass or fail, the result is added to the result total, and the exam bonus becomes 0. If the result is at least the pass mark of the current course, its credit value is added to the credit balance, and the student has no current course; otherwise the student stays in it. Refused if the student has no current course.",
        zh: "成绩等于卷面分加上学生的考试加分，不封顶。无论是否及格，成绩都计入累计成绩，考试加分归0。若成绩不低于在读课程的及格线，学分余额增加该课的课程学分，学生不再有在读课程；否则继续在读。若学生没有在读课程则拒绝。",
      },
      allowed: ({ current }, { student }) => current[student] !== NONE,
      apply({ current, credits, bonus, total, mark, worth }, { student, score }) {
        const result = score + bonus[student];
        total[student] += result;
        bonus[student] = 0;
        if (result < mark[current[student]]) return;
        credits[student] += worth[current[student]];
        current[student] = NONE;
      },
      say: {
        en: [
          "{student} handed in an exam that scored {score}",
          "an exam score of {score} came in for {student}",
          "exam paper from {student}, score {score}",
        ],
        zh: [
          "{student}参加考试，卷面分{score}",
          "收到{student}的考试卷面分：{score}",
          "{student}的考试答卷已判，卷面分{score}",
        ],
      },
    }),
    event({
      name: { en: "homework", zh: "作业" },
      weight: 3,
      fields: { student, points: { is: [1, 9], label: { en: "number of points", zh: "得分" } } },
      rule: {
        en: `Adds the points to the exam bonus, which stops at ${MOST_BONUS}; any excess is lost. Refused only if the student has no current course.`,
        zh: `考试加分增加该得分，最高到${MOST_BONUS}，超出部分作废。仅当学生没有在读课程时拒绝。`,
      },
      allowed: ({ current }, { student }) => current[student] !== NONE,
      apply({ bonus }, { student, points }) {
        bonus[student] = Math.min(MOST_BONUS, bonus[student] + points);
      },
      say: {
        en: [
          "{student} handed in homework worth {points|point|points}",
          "homework from {student}, {points|point|points}",
          "the tutor marked homework by {student} at {points|point|points}",
        ],
        zh: ["{student}交作业，得分{points}", "{student}的作业评了{points}分", "作业批改：{student}，{points}分"],
      },
    }),
    event({
      name: { en: "withdrawal", zh: "退课" },
      weight: 0.7,
      fields: { student },
      rule: {
        en: "The student has no current course any more, and the exam bonus becomes 0. Refused if the student has no current course.",
        zh: "学生不再有在读课程，考试加分归0。若学生本就没有在读课程则拒绝。",
      },
      allowed: ({ current }, { student }) => current[student] !== NONE,
      apply({ current, bonus }, { student }) {
        current[student] = NONE;
        bonus[student] = 0;
      },
      say: {
        en: [
          "{student} filed a course withdrawal",
          "withdrawal form from {student}",
          "{student} applied to withdraw from class",
        ],
        zh: ["{student}申请退课", "{student}交来退课表", "为{student}办理退课"],
      },
    }),
    event({
      name: { en: "diploma claim", zh: "申领证书" },
      weight: 1.5,
      fields: { student },
      rule: {
        en: `Takes ${DIPLOMA} from the credit balance. The student keeps any current course. Refused if the credit balance is below ${DIPLOMA}.`,
        zh: `学分余额减${DIPLOMA}，在读课程不受影响。若学分余额低于${DIPLOMA}则拒绝。`,
      },
      allowed: ({ credits }, { student }) => credits[student] >= DIPLOMA,
      apply({ credits }, { student }) {
        credits[student] -= DIPLOMA;
      },
      say: {
        en: ["{student} put in a diploma claim", "diploma claim from {student}", "{student} came to claim a diploma"],
        zh: ["{student}申领证书", "收到{student}申领证书的表格", "{student}到教务处申领证书"],
      },
    }),
  ],
  voids: {
    en: [
      "portal test, not real: {event}",
      "made-up example for staff training: {event}",
      "draft, never submitted: {event}",
    ],
    zh: ["教务系统测试，并非真实记录：{event}", "员工培训用的虚构示例：{event}", "草稿，从未提交：{event}"],
  },
  noise: {
    en: [
      "{student} is thinking about {course} for next year",
      "{course} moved to room {n}",
      "{student} dreams of earning {n} more credits",
      "{student} leafed through the syllabus of {course}",
    ],
    zh: [
      "{student}在考虑明年要不要学{course}",
      "{course}改到{n}号教室上课",
      "{student}盼着能再拿{n}个学分",
      "{student}翻了翻{course}的大纲",
    ],
  },
});
