import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

/** Gives the stand-in its state in `home`. Returns the environment that puts it on PATH. */
export function installLume(home, vms, quirks) {
  for (const file of ['breaches', 'calls', 'guest-calls']) writeFileSync(join(home, file), '');
  writeFileSync(join(home, 'quirks'), JSON.stringify(quirks));
  for (const vm of vms) writeFileSync(join(home, `${vm.name}.json`), JSON.stringify(vm));
  // A VM that is not in Lume's own folder can be found only by asking Lume.
  const host = quirks.otherStorage ? {} : { HOME: home, DESKHAND_DHCP_LEASES: join(home, 'leases') };
  return {
    ...host,
    STAND_IN_LUME: home,
    PATH: `${fileURLToPath(new URL('bin', import.meta.url))}:${process.env.PATH}`,
  };
}
