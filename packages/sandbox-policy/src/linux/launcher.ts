/** `--new-session` takes away the terminal, on which a process could type an answer to its own question. */
const ISOLATION = ['--unshare-all', '--unshare-user', '--cap-drop', 'ALL', '--new-session', '--die-with-parent']

const [FILTER_FD, STATUS_FD] = [200, 201]

/**
 * `--die-with-parent` takes hold only once the sandbox is set up, so a kill in the first milliseconds would leave it
 * running. This watcher, in a group of its own, learns the sandbox's pid from bubblewrap's status pipe and kills it
 * when that pipe closes. Its /proc folder stays tied to the process, which makes a reused pid safe.
 */
const WATCHER = `watch() {
  for fd in {3..15}; do exec {fd}<&-; done
  read -r status && [[ $status =~ [0-9]+ ]] && cd "/proc/$BASH_REMATCH" || return
  if kill -0 ${process.pid}; then while read -r status; do :; done; fi
  if [[ -e stat ]]; then kill -KILL "$BASH_REMATCH"; fi
}`

/** Node keeps only the first 16 descriptors that the host inherited from its children. */
const CLOSE_INHERITED = 'cd /proc/self/fd && for fd in *; do if ((fd > 15)); then exec {fd}<&-; fi; done; cd /'

/** The start of a command line. bash opens the descriptors that bubblewrap needs, and then becomes bubblewrap. */
export function launcher(bash: string, bwrap: string, filter: Buffer | undefined): [string, ...string[]] {
  const script = [
    CLOSE_INHERITED,
    WATCHER,
    `exec ${STATUS_FD}> >(exec >/dev/null 2>&1; set -m; watch <&0 &)`,
    'wait $! 2>/dev/null',
    filter ? `exec ${FILTER_FD}< <(printf '${filter.toString('hex').replace(/../g, '\\x$&')}')` : '',
    'exec -c "$@"',
  ]
  const descriptors = ['--json-status-fd', `${STATUS_FD}`, ...(filter ? ['--seccomp', `${FILTER_FD}`] : [])]
  return [bash, '--norc', '-c', script.join('\n'), 'sluice-sandbox', bwrap, ...descriptors, ...ISOLATION]
}
