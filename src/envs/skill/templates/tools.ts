import { template } from "./template.ts";

export const tools = {
  "automation-tools": template({
    keywords:
      "automation automate workflow trigger webhook zapier n8n ifttt rpa macro cron schedule scrape scraper crawl browser puppeteer batch bot orchestrate dispatch parallel subagent",
    blueprint:
      "Repair an event-driven workflow that has run some actions twice and lost others, then replay its backlog. The skill decides what makes two deliveries the same event, which failures are retried, and the order of rules.",
    inputs: {
      "workflow.json": "Triggers, filters and actions, with two faults",
      "engine.py": "A small runner of such workflows",
      "events.jsonl": "Deliveries, with repeats, late arrivals and failures",
    },
    deliver: {
      "workflow.json": ["The mended workflow", "command", "A fresh engine fires the right actions on hidden events"],
      "out/actions.csv": ["event, action, attempt, outcome", "table", "Each action occurs once, in firing order"],
    },
    constraints: [
      "Time comes from the events, never from the clock.",
      "Refuse a workflow that lists event ids, and one that avoids repeats by firing nothing.",
    ],
  }),
  "cli-tools": template({
    keywords:
      "cli command-line terminal subcommand flag argparse click commander tui stdin stdout pipe jq ripgrep fzf tmux completion repl console",
    blueprint:
      "Add a subcommand to a command-line program and bring the old ones into line. The skill decides the precedence of flags, environment and config file, the exit codes, and what goes to which stream.",
    inputs: {
      "tool.py": "A program with two subcommands and uneven error handling",
      "request.md": "What the new subcommand does",
      "sample/config.ini": "Settings that overlap with flags",
    },
    deliver: {
      "tool.py": ["The extended program", "command", "Stdout, stderr and status are right for hidden invocations"],
      "USAGE.md": ["Options and exit codes", "sections", "Every flag and exit code is under its heading"],
    },
    constraints: [
      "Hidden invocations cover empty stdin, a missing file and conflicting settings.",
      "Refuse a program that always exits 0 or breaks an old subcommand.",
    ],
  }),
  debugging: template({
    keywords:
      "debug debugging debugger bug root-cause traceback stacktrace crash reproduce bisect breakpoint gdb lldb troubleshoot diagnose failure error exception leak profiling hang unexpected",
    blueprint:
      "Trace a wrong result from its symptom back through several modules, mend it at its source and shrink the input that shows it. The skill decides how to read the trace and tell the first fault from its echoes.",
    inputs: {
      "app/parse.py": "The module with the fault",
      "app/main.py": "The caller in which the symptom shows",
      "trace.log": "Passing and failing runs, with a misleading warning",
    },
    deliver: {
      "app/parse.py": ["The mended module", "command", "Hidden inputs with the same cause pass, as do the old ones"],
      "out/diagnosis.json": ["function, first bad record, least input", "json", "They name the planted fault"],
    },
    constraints: [
      "Plant one cause, at least two calls away from the symptom.",
      "Refuse a swallowed exception or a special case for the reported input.",
    ],
  }),
  "domain-utilities": template({
    keywords:
      "domain dns whois registrar tld subdomain nameserver zone mx spf dmarc lookup url ip cidr timezone unit converter weather geocode map utility",
    blueprint:
      "Plan the move of a DNS zone: expand names, follow aliases, find conflicts and write the changes in a safe order. The skill decides how mail records are merged and how long each old TTL must run out.",
    inputs: {
      "zone.txt": "A zone with relative names, wildcards and a dangling alias",
      "move.json": "New hosts and the time of the switch",
    },
    deliver: {
      "out/changes.csv": ["time, operation, name, type, value, ttl", "table", "The changes and their order"],
      "out/zone.txt": ["The final zone", "command", "A hidden resolver gives the right answers for hidden names"],
    },
    constraints: [
      "Use only reserved example names and addresses; nothing is looked up.",
      "Refuse a zone that drops unrelated records or answers everything with a wildcard.",
    ],
  }),
  "ide-plugins": template({
    keywords:
      "ide vscode vs-code extension plugin editor jetbrains intellij neovim vim emacs lsp language-server keybinding snippet cursor copilot marketplace slash hook",
    blueprint:
      "Finish an editor extension: declare its commands and make its language server return correct edits. The skill decides the activation events, the unit in which columns are counted and the order of edits.",
    inputs: {
      "extension.json": "A manifest that lacks some contributions",
      "server.py": "A JSON-RPC server on stdio with an unfinished rename",
      "session.jsonl": "A recorded exchange with the editor",
    },
    deliver: {
      "extension.json": ["The full manifest", "json", "Commands, key bindings and activation events agree"],
      "server.py": ["The finished server", "command", "Its edits turn hidden documents into the expected text"],
    },
    constraints: [
      "Hidden documents hold astral characters and CRLF line ends.",
      "Refuse activation on every event, and a rename that touches strings or comments.",
    ],
  }),
  "productivity-tools": template({
    keywords:
      "productivity calendar meeting agenda email inbox gmail outlook slack todo reminder organize organizer focus gtd daily briefing brainstorm brainstorming minutes personal",
    blueprint:
      "Turn a week of mail into an action list and fit the meetings it asks for into a calendar. The skill decides priority, which message supersedes which, and the buffers around meetings.",
    inputs: {
      "inbox.mbox": "Threads with requests, changes of mind and noise",
      "calendar.ics": "Recurring events with exceptions, in two UTC offsets",
    },
    deliver: {
      "out/actions.csv": ["thread, owner, due, priority", "table", "Only the requests that still stand, ranked"],
      "out/schedule.json": ["Start and end of each new meeting", "json", "The earliest slots that the rules allow"],
    },
    constraints: [
      "State the present date and how ties are broken.",
      "Refuse a list of every message, and a slot that hits a recurring event.",
    ],
  }),
  "system-admin": template({
    keywords:
      "sysadmin linux ubuntu debian fedora centos arch windows macos systemd service daemon permission sudo ssh disk backup filesystem apt firewall nginx networking host administration",
    blueprint:
      "Free space on a mock host and put its accounts in order. The skill decides which backups the retention scheme keeps, which files are still in use, and how an account is retired.",
    inputs: {
      "host/backups.csv": "Full and incremental backups with dates, sizes and parents",
      "host/etc/group": "Groups that still hold people who have left",
      "ticket.md": "The space needed, the date and who has left",
    },
    deliver: {
      "host/etc/group": ["The corrected groups", "file", "Exactly the expected lines"],
      "prune.sh": ["Prints the backups to delete", "command", "The right set for hidden backup lists"],
    },
    constraints: [
      "The host is a folder in the workspace; nothing needs root.",
      "Refuse a deletion that leaves a kept incremental backup without its parent.",
    ],
  }),
};
