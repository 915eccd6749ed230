/** Harbor's test scripts install their tools from the network. These take the installers' place, and use the host's. */

import { fileEntry, type Tree } from "../../sandbox/tree.ts";

export const STAND_INS = "/stand-ins";

/** A test runner is started in isolation, so that no module in the workspace can take its place. */
const PYTHON = `real=$(PATH=\${PATH//\\${STAND_INS}:/} command -v python3)
[ "$1" = -m ] || exec "$real" "$@"
case $2 in pip | venv | ensurepip) exit 0 ;; pytest | unittest) ;; *) exec "$real" "$@" ;; esac
runner=$2; shift 2; kept=()
while [ $# -gt 0 ]; do
  case $1 in --ctrf) shift ;; --ctrf=*) ;; *) kept+=("$1") ;; esac
  shift
done
exec "$real" -I -c "import sys, runpy, $runner; sys.path.append(''); runpy.run_module('$runner', run_name='__main__')" "\${kept[@]}"`;

/** Passes over uv's options, to the command. */
const UVX = `while [ $# -gt 0 ]; do
  case $1 in -p | -w | --python | --with | --from | --index*) [[ $1 = *=* ]] || shift ;; -*) ;; *) break ;; esac
  shift
done
exec "\${1%%[=@]*}" "\${@:2}"`;

const SCRIPTS = {
  ...Object.fromEntries(["apt-get", "apt", "apk", "pip", "pip3", "wget"].map((name) => [name, "exit 0"])),
  // Only a server in the sandbox can be reached.
  curl: `[[ $* =~ //(localhost|127\\.) ]] || exit 0\nPATH=\${PATH//\\${STAND_INS}:/} exec curl "$@"`,
  uv: '[ "$1" = run ] || exit 0\nshift\nexec uvx "$@"',
  uvx: UVX,
  python: PYTHON,
  python3: PYTHON,
  pytest: 'exec python3 -m pytest "$@"',
};

export const standIns = (): Tree =>
  new Map([
    ...Object.entries(SCRIPTS).map(
      ([name, text]) => [`${STAND_INS}/${name}`, fileEntry(`#!/bin/bash\n${text}\n`, true)] as const,
    ),
    // What uv's installer leaves for the script to read.
    [`${STAND_INS}/home/.local/bin/env`, fileEntry("")],
  ]);

export const standInVariables = (path = "/usr/local/bin:/usr/bin:/bin"): Record<string, string> => ({
  PATH: `${STAND_INS}:${path}`,
  HOME: `${STAND_INS}/home`,
});
