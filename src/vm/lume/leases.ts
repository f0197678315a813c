import { execa } from 'execa';
import { readFile } from 'node:fs/promises';
import { homedir } from 'node:os';
import { join } from 'node:path';

const LEASES_FILE = '/var/db/dhcpd_leases';
const SETTINGS = '/Library/Preferences/SystemConfiguration/com.apple.InternetSharing.default.plist';
const LEASE_SECONDS = { macos: 86_400, advised: 600, longest: 3600 }; // No Mac boots 250 VMs in the longest.
const ADDRESSES = 253; // Of the network that a Mac gives its guests.

export const SHORTEN_LEASES = `Run: sudo defaults write ${SETTINGS} bootpd -dict DHCPLeaseTimeSecs -int ${LEASE_SECONDS.advised}`;

/** How many addresses are taken. Each entry says in hex when it ends. */
export function countLeases(leases: string, nowMs: number): number {
  return [...leases.matchAll(/^\s*lease=(0x[\da-f]+)/gim)].filter(([, end]) => 1000 * Number(end) > nowMs).length;
}

/** The address that the host has given a VM. Undefined before that, and for a VM that is not in Lume's own folder. */
export async function leasedAddress(vm: string, env: NodeJS.ProcessEnv): Promise<string | undefined> {
  const read = (path: string): Promise<string> => readFile(path, 'utf8').catch(() => '');
  const settings = await read(join(env.HOME ?? homedir(), '.lume', vm, 'config.json'));
  const macAddress = /"macAddress"\s*:\s*"([\da-f:]+)"/i.exec(settings)?.[1];
  return macAddress && addressIn(await read(env.DESKHAND_DHCP_LEASES ?? LEASES_FILE), macAddress);
}

/** The file has the newest lease first, and leaves out the leading zeros of a MAC address. */
export function addressIn(leases: string, macAddress: string): string | undefined {
  const plain = (address: string): string => address.toLowerCase().replace(/\b0(?=\w)/g, '');
  const entry = leases
    .split('}')
    .find((each) => plain(/hw_address=1,(\S+)/.exec(each)?.[1] ?? '') === plain(macAddress));
  return /ip_address=([\d.]+)/.exec(entry ?? '')?.[1];
}

/** Each clone has a new MAC address, and so takes a new lease. `mayRunOut` means that a day's runs can take them all. */
export async function describeLeases(): Promise<{ detail: string; mayRunOut: boolean }> {
  const { stdout } = await execa('defaults', ['read', SETTINGS, 'bootpd'], { reject: false, timeout: 10_000 });
  const seconds = Number(/DHCPLeaseTimeSecs = "?(\d+)/.exec(stdout)?.[1] ?? LEASE_SECONDS.macos);
  const taken = countLeases(await readFile(LEASES_FILE, 'utf8').catch(() => ''), Date.now());
  const detail = `Each clone takes one of this Mac's ${ADDRESSES} addresses for ${seconds} s, and ${taken} are taken.`;
  return { detail, mayRunOut: seconds > LEASE_SECONDS.longest };
}
