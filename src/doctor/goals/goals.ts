// The goals that "models test" tries on presets/trial-shop.html, from a form to a dialog behind a row's menu.

/** All that the page stores. */
export interface ShopState {
  customers: { name: string; city: string; plan: string; status: string }[];
  invoices: { number: string; amount: string; status: string }[];
  settings: { company: string; language: string; notices: string[] };
}

export type Values = Record<string, string>;

export interface Goal {
  /** The kind of control that it tries. */
  name: string;
  goal: string;
  /** For the cold run, and for the replay. */
  values: [Values, Values];
  /** What the page says after any write of this kind, right or wrong. */
  message: string;
  /** Where its result shows, and what a verifier is asked there. */
  page: 'customers' | 'invoices' | 'settings';
  statement: string;
  change(state: ShopState, values: Values): void;
}

const CUSTOMERS = [
  ['Globex', 'Oslo'],
  ['Initech', 'Austin'],
  ['Hooli', 'Lisbon'],
  ['Vandelay', 'Dublin'],
  ['Soylent', 'Turin'],
];
const MORE_CUSTOMERS = [
  ['Globex Marine', 'Bergen'],
  ['Wonka', 'Zurich'],
  ['Tyrell', 'Porto'],
];
const INVOICES = [
  ['INV-2041', '148.50'],
  ['INV-2042', '62.00'],
  ['INV-2043', '910.25'],
  ['INV-2044', '33.10'],
];

/** A replay has more rows, above those that the flow was learnt on. */
export function firstState(hasMoreRows = false): ShopState {
  const customers = hasMoreRows ? [...MORE_CUSTOMERS, ...CUSTOMERS] : CUSTOMERS;
  const invoices = hasMoreRows ? [['INV-2039', '75.00'], ...INVOICES] : INVOICES;
  return {
    customers: customers.map(([name = '', city = '']) => ({ name, city, plan: 'Basic', status: 'Active' })),
    invoices: invoices.map(([number = '', amount = '']) => ({ number, amount, status: 'Open' })),
    settings: { company: 'Harbour', language: 'English', notices: [] },
  };
}

export function stateAfter(goal: Goal, values: Values, hasMoreRows = false): ShopState {
  const state = firstState(hasMoreRows);
  goal.change(state, values);
  return state;
}

const customerOf = (state: ShopState, name?: string): ShopState['customers'][number] =>
  state.customers.find((each) => each.name === name)!;
const invoiceOf = (state: ShopState, number?: string): ShopState['invoices'][number] =>
  state.invoices.find((each) => each.number === number)!;

export const GOALS: Goal[] = [
  {
    name: 'A field in a form',
    goal: 'Change the company name to ${company} in the settings, and save',
    values: [{ company: 'Northwind' }, { company: 'Southwind' }],
    message: 'The settings were saved',
    page: 'settings',
    statement: 'The company name is ${company}',
    change: (state, { company }) => void (state.settings.company = company!),
  },
  {
    name: 'A drop-down list',
    goal: 'Set the language to ${language} in the settings, and save',
    values: [{ language: 'French' }, { language: 'German' }],
    message: 'The settings were saved',
    page: 'settings',
    statement: 'The language is set to ${language}',
    change: (state, { language }) => void (state.settings.language = language!),
  },
  {
    name: 'A checkbox',
    goal: 'Turn on ${notice} in the settings, and save',
    values: [{ notice: 'Weekly digest' }, { notice: 'Overdue invoices' }],
    message: 'The settings were saved',
    page: 'settings',
    statement: 'The checkbox for ${notice} is ticked',
    change: (state, { notice }) => void state.settings.notices.push(notice!),
  },
  {
    name: 'A button in a row',
    goal: 'Mark the invoice ${paid} as paid',
    values: [{ paid: 'INV-2042' }, { paid: 'INV-2043' }],
    message: 'The invoice was updated',
    page: 'invoices',
    statement: 'The status of the invoice ${paid} is Paid',
    change: (state, { paid }) => void (invoiceOf(state, paid).status = 'Paid'),
  },
  {
    name: 'A checkbox in a row',
    goal: 'Archive the customer ${leaver}',
    values: [{ leaver: 'Hooli' }, { leaver: 'Globex' }],
    message: 'The selection was archived',
    page: 'customers',
    statement: 'The status of the customer ${leaver} is Archived',
    change: (state, { leaver }) => void (customerOf(state, leaver).status = 'Archived'),
  },
  {
    name: 'A dialog behind an icon',
    goal: 'Add a customer named ${name} in ${city}',
    values: [
      { name: 'Umbrella', city: 'Madrid' },
      { name: 'Cyberdyne', city: 'Madrid' },
    ],
    message: 'The customer was saved',
    page: 'customers',
    statement: 'The list has a customer named ${name} in ${city}',
    change: (state, { name = '', city = '' }) =>
      void state.customers.unshift({ name, city, plan: 'Basic', status: 'Active' }),
  },
  {
    name: 'A dialog behind an icon in a row',
    goal: 'Change the city of the customer ${mover} to ${town}',
    values: [
      { mover: 'Initech', town: 'Denver' },
      { mover: 'Vandelay', town: 'Denver' },
    ],
    message: 'The customer was saved',
    page: 'customers',
    statement: 'The city of the customer ${mover} is ${town}',
    change: (state, { mover, town }) => void (customerOf(state, mover).city = town!),
  },
  {
    name: "A row's menu",
    goal: 'Void the invoice ${voided}',
    values: [{ voided: 'INV-2041' }, { voided: 'INV-2044' }],
    message: 'The invoice was updated',
    page: 'invoices',
    statement: 'The status of the invoice ${voided} is Voided',
    change: (state, { voided }) => void (invoiceOf(state, voided).status = 'Voided'),
  },
  {
    name: "A question behind a row's menu",
    goal: 'Delete the customer ${victim}',
    values: [{ victim: 'Vandelay' }, { victim: 'Globex' }],
    message: 'The customer was deleted',
    page: 'customers',
    statement: 'The list of customers does not have ${victim}',
    change: (state, { victim }) => void (state.customers = state.customers.filter(({ name }) => name !== victim)),
  },
  {
    name: "A form behind a row's menu",
    goal: 'Put the customer ${member} on the ${plan} plan',
    values: [
      { member: 'Soylent', plan: 'Premium' },
      { member: 'Initech', plan: 'Standard' },
    ],
    message: 'The plan was changed',
    page: 'customers',
    statement: 'The customer ${member} is on the ${plan} plan',
    change: (state, { member, plan }) => void (customerOf(state, member).plan = plan!),
  },
];
