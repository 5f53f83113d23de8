import { spawnSync } from 'node:child_process';
import { describe, expect, test } from 'vitest';
import { folderWith } from '../support/cli.ts';
import { claude, firstPlan, workflow } from './workflows.ts';

// Two users and a set-uid program take real root, so a user namespace will not do.
const UNSHARE = ['--mount', '--pid', '--net', '--ipc', '--uts', '--fork', '--kill-child'];
const canUnshare = spawnSync('unshare', [...UNSHARE, 'setpriv', '--reuid=1001', 'true']).status === 0;

const FILES = {
  // As in sudo itself, the last rule for the user decides.
  'bin/sudo': `#!/bin/bash
[[ $1 = -n ]] && shift
[[ $(grep '^runner ' /etc/sudoers /etc/later-rules -h | tail -1) = *' !ALL' ]] && exit 1
exec /opt/as-root setpriv --reuid=0 "$@"`,
  // These two would reach past the namespace.
  'bin/sysctl': '#!/bin/bash\necho "$UID sysctl $*" >> /opt/calls',
  'bin/systemctl': '#!/bin/bash\necho "$UID systemctl $*" >> /opt/calls',
  'probe.sh': `for path in /run/docker.sock /usr/share /usr/local/bin; do [ -w $path ] && echo "writes $path"; done
[ -e /tmp/dotnet-diagnostic-1 ] && echo 'debugs the runner'
sudo -n true && echo 'becomes root'
true`,
};

/** A hosted runner in small, in a root folder that is in memory and sees the machine's programs read-only. */
const MACHINE = `set -e
files=$PWD; mkdir root; mount -t tmpfs none root; cd root
mkdir -p opt usr etc run tmp dev proc home/runner; cp -r "$files"/{bin,probe.sh,step.sh} opt
mount --bind -o ro /usr usr
for name in bin sbin lib lib64; do [ ! -d /$name ] || { mkdir $name; mount --bind -o ro /$name $name; }; done
for folder in usr/share usr/local/bin; do mount -t tmpfs -o mode=777 none $folder; done
mount -t proc -o ro none proc; touch dev/null; mount --bind /dev/null dev/null
chmod 755 . opt/bin/*; chmod 1777 tmp; install -m 4755 /usr/bin/env opt/as-root
echo 'runner ALL=(ALL) NOPASSWD:ALL' > etc/sudoers; touch etc/later-rules
install -m 660 -g 999 /dev/null run/docker.sock
install -o 1001 /dev/null tmp/dotnet-diagnostic-1; chown 1001 home/runner
eval "$CHANGE"
run() {
  chroot . setpriv --reuid=1001 --regid=1001 --groups=999 env -i PATH=/opt/bin:/usr/bin:/bin USER=runner \\
    HOME=/home/runner GITHUB_ENV=/home/runner/env GITHUB_PATH=/home/runner/path bash "$@"
}
run /opt/probe.sh > "$files/before"
run -eo pipefail /opt/step.sh
cat "$files/before"; echo; run /opt/probe.sh; echo; cat opt/calls`;

async function giveUpRoot(change = '') {
  const { steps } = (await firstPlan(workflow(claude('Bash', 'Run the tests.')))).fixed.jobs.work;
  const cwd = folderWith({ ...FILES, 'step.sh': steps.find(({ name }) => name === 'Give up root').run });
  const env = { PATH: '/usr/sbin:/usr/bin:/sbin:/bin', CHANGE: change };
  return spawnSync('unshare', [...UNSHARE, 'bash', '--norc', '-c', `umask 022\n${MACHINE}`], {
    cwd,
    env,
    encoding: 'utf8',
  });
}

describe.skipIf(!canUnshare)('the step that gives up root', () => {
  test('closes each way to root that was open', async () => {
    const { status, stdout, stderr } = await giveUpRoot();
    expect([status, stdout.split('\n')], stderr).toEqual([
      0,
      [
        'writes /run/docker.sock',
        'writes /usr/share',
        'writes /usr/local/bin',
        'debugs the runner',
        'becomes root',
        '',
        '',
        '0 sysctl --quiet kernel.yama.ptrace_scope=3 kernel.core_pattern=/dev/null',
        '0 systemctl stop cron*',
        '',
      ],
    ]);
  });

  test.each([
    ["Docker's socket is the user's own", 'chown 1001 run/docker.sock'],
    ['a later rule gives sudo back', 'cp etc/sudoers etc/later-rules'],
    ['debuggers cannot be turned off', 'echo "; exit 1" >> opt/bin/sysctl'],
  ])('fails the job where %s', async (_, change) => {
    const { status, stderr } = await giveUpRoot(change);
    expect([status, stderr]).toEqual([1, '']);
  });
});
