import { readFile } from 'node:fs/promises';
import { execa } from 'execa';

const LEASES_FILE = '/var/db/dhcpd_leases';
const SETTINGS = '/Library/Preferences/SystemConfiguration/com.apple.InternetSharing.default.plist';
const LEASE_SECONDS = { macos: 86_400, advised: 600, longest: 3600 }; // No Mac boots 250 VMs in the longest.
const ADDRESSES = 253; // Of the network that a Mac gives its guests.

export const SHORTEN_LEASES = `Run: sudo defaults write ${SETTINGS} bootpd -dict DHCPLeaseTimeSecs -int ${LEASE_SECONDS.advised}`;

/** How many addresses are taken. Each entry says in hex when it ends. */
export function countLeases(leases: string, nowMs: number): number {
  return [...leases.matchAll(/^\s*lease=(0x[\da-f]+)/gim)].filter(([, end]) => 1000 * Number(end) > nowMs).length;
}

/** Each clone has a new MAC address, and so takes a new lease. `mayRunOut` means that a day's runs can take them all. */
export async function describeLeases(): Promise<{ detail: string; mayRunOut: boolean }> {
  const { stdout } = await execa('defaults', ['read', SETTINGS, 'bootpd'], { reject: false, timeout: 10_000 });
  const seconds = Number(/DHCPLeaseTimeSecs = "?(\d+)/.exec(stdout)?.[1] ?? LEASE_SECONDS.macos);
  const taken = countLeases(await readFile(LEASES_FILE, 'utf8').catch(() => ''), Date.now());
  const detail = `Each clone takes one of this Mac's ${ADDRESSES} addresses for ${seconds} s, and ${taken} are taken.`;
  return { detail, mayRunOut: seconds > LEASE_SECONDS.longest };
}
