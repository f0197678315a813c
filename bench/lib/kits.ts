// One form in other people's UI kits. Each kit says how it writes a field, a list and a toggle.
import { pathToFileURL } from 'node:url';

export const KIT_PACKAGES =
  'bootstrap@5.3 bulma@1 @picocss/pico@2 materialize-css@1 fomantic-ui-css@2 mdui@2 element-plus@2 vue@3'.split(' ');

/** Role, label, value or state, and whether it is disabled. */
const FORM = [
  ['field', 'Full name', 'Olga Ivey'],
  ['field', 'Company', ''],
  ['dropdown', 'Country', 'Portugal'],
  ['area', 'Delivery notes', ''],
  ['field', 'Customer number', '40417', true],
  ['dropdown', 'Currency', 'Euro'],
  ['field', 'Quantity', '12'],
  ['checkbox', 'Send a receipt', true],
  ['checkbox', 'Gift wrap', false],
  ['checkbox', 'Signed for', false, true],
  ['radio', 'Standard', false],
  ['radio', 'Overnight', true],
  ['switch', 'Dark roast', true],
  ['switch', 'Weekly digest', false],
  ['button', 'Place order'],
  ['button', 'Discard', '', true],
];

const native = ({ role, value, more }, classes = {}) =>
  ({
    field: `<input type=text value="${value}" ${more} class="${classes.field}">`,
    area: `<textarea rows=3 ${more} class="${classes.area ?? classes.field}"></textarea>`,
    dropdown: `<select ${more} class="${classes.dropdown}"><option>${value}</select>`,
  })[role] ??
  `<input type=${role === 'radio' ? role : 'checkbox'} ${value ? 'checked' : ''} ${more} class="${classes.toggle}">`;
const button = (classes) => (each) => `<button class="${classes}" ${each.more}>${each.label}</button>`;

const BOOTSTRAP = { field: 'form-control', dropdown: 'form-select', toggle: 'form-check-input' };
const bootstrap = {
  files: ['bootstrap/dist/css/bootstrap.css'],
  dark: 'data-bs-theme=dark',
  input: (each) => `<label class=form-label>${each.label}</label>${native(each, BOOTSTRAP)}`,
  toggle: (each) =>
    `<div class="form-check ${each.role === 'switch' ? 'form-switch' : ''}">${native(each, BOOTSTRAP)}<label class=form-check-label>${each.label}</label></div>`,
  button: button('btn btn-primary'),
};
const mdui = (variant) => ({
  files: ['mdui/mdui.css', 'mdui/mdui.global.js'],
  dark: 'class=mdui-theme-dark',
  input: ({ role, label, value, more }) =>
    role === 'dropdown'
      ? `<mdui-select variant=${variant} label="${label}" value=a ${more}><mdui-menu-item value=a>${value}</mdui-menu-item></mdui-select>`
      : `<mdui-text-field variant=${variant} label="${label}" value="${value}" ${role === 'area' ? 'rows=3' : ''} ${more}></mdui-text-field>`,
  toggle: ({ role, label, value, more }) =>
    role === 'switch'
      ? `<div style="display:flex;justify-content:space-between;align-items:center">${label}<mdui-switch ${value ? 'checked' : ''} ${more}></mdui-switch></div>`
      : `<mdui-${role} ${value ? 'checked' : ''} ${more}>${label}</mdui-${role}>`,
  button: ({ label, more }) => `<mdui-button ${more}>${label}</mdui-button>`,
});

export const KITS = {
  unstyled: {
    files: [],
    dark: 'style=color-scheme:dark',
    input: (each) => `<label>${each.label} ${native(each)}</label>`,
    toggle: (each) => each.role !== 'switch' && `<label>${native(each)} ${each.label}</label>`,
    button: button(''),
  },
  bootstrap,
  'bootstrap-floating': {
    ...bootstrap,
    input: (each) =>
      `<div class=form-floating>${native({ ...each, more: `${each.more} placeholder=x` }, BOOTSTRAP)}<label>${each.label}</label></div>`,
    toggle: (each) => bootstrap.toggle(each).replace('form-check ', 'form-check form-check-reverse '),
  },
  bulma: {
    files: ['bulma/css/bulma.css'],
    dark: 'data-theme=dark',
    input(each) {
      const control = native(each, { field: 'input', area: 'textarea' });
      return `<div class="field is-horizontal"><div class="field-label is-normal" style=flex-grow:3><label class=label>${each.label}</label></div>
<div class=field-body>${each.role === 'dropdown' ? `<div class=select>${control}</div>` : control}</div></div>`;
    },
    toggle: (each) =>
      each.role !== 'switch' && `<label class=checkbox ${each.disabled}>${native(each)} ${each.label}</label>`,
    button: button('button is-link'),
  },
  pico: {
    files: ['@picocss/pico/css/pico.css'],
    dark: 'data-theme=dark',
    input: (each) =>
      `<label style=margin:0>${each.label}${native({ ...each, more: `${each.more} style=margin-bottom:0` })}</label>`,
    toggle: (each) => `<label>${native({ ...each, more: `${each.more} role=${each.role}` })}${each.label}</label>`,
    button: button(''),
  },
  materialize: {
    files: ['materialize-css/dist/css/materialize.css', 'materialize-css/dist/js/materialize.js'],
    start: 'M.AutoInit()',
    input: (each) =>
      `<div class=input-field ${each.mark}>${native({ ...each, more: each.disabled }, { area: 'materialize-textarea' })}<label class=${each.role === 'field' && each.value ? 'active' : 'empty'}>${each.label}</label></div>`,
    toggle: (each) =>
      each.role === 'switch'
        ? `<div class=switch><label>${each.label}${native({ ...each, more: '' })}<span class=lever ${each.mark}></span></label></div>`
        : `<label>${native({ ...each, more: each.disabled }, { toggle: 'filled-in with-gap' })}<span ${each.mark}>${each.label}</span></label>`,
    button: button('btn'),
  },
  fomantic: {
    files: ['fomantic-ui-css/semantic.css'],
    input: (each) => `<div class="ui form"><div class=field><label>${each.label}</label>${native(each)}</div></div>`,
    toggle: (each) =>
      `<div class="ui ${{ switch: 'toggle', radio: 'radio' }[each.role] ?? ''} checkbox">${native(each)}<label>${each.label}</label></div>`,
    button: button('ui primary button'),
  },
  'material-filled': mdui('filled'),
  'material-outlined': mdui('outlined'),
  element: {
    files: [
      'element-plus/dist/index.css',
      'element-plus/theme-chalk/dark/css-vars.css',
      'vue/dist/vue.global.js',
      'element-plus/dist/index.full.js',
    ],
    dark: 'class=dark',
    start: "Vue.createApp({}).use(ElementPlus).mount('main')",
    input({ role, label, value, mark, disabled }) {
      const tag = role === 'dropdown' ? 'el-select' : 'el-input';
      const control = `<${tag} model-value="${value}" ${role === 'area' ? 'type=textarea' : ''} ${disabled}></${tag}>`;
      return `<el-form-item label="${label}" label-width=150px><div style=width:100% ${mark}>${control}</div></el-form-item>`;
    },
    toggle: ({ role, label, value, more }) =>
      role === 'switch'
        ? `<el-form-item label="${label}" label-width=150px><el-switch :model-value="${value}" ${more}></el-switch></el-form-item>`
        : `<el-${role} :model-value="${value}" :value=true ${more}>${label}</el-${role}>`,
    button: ({ label, more }) => `<el-button type=primary ${more}>${label}</el-button>`,
  },
};

/** The page, and what is true of the element with each `data-control`. */
export function formIn(kit, folder, isDark) {
  const parts = FORM.map(([role, label, value = '', isDisabled], index) => {
    const [mark, disabled] = [`data-control=${index}`, isDisabled ? 'disabled' : ''];
    const write = role === 'button' ? kit.button : typeof value === 'boolean' ? kit.toggle : kit.input;
    return `<div style=margin-bottom:16px>${write({ role, label, value, mark, disabled, more: `${mark} ${disabled}` }) || ''}</div>`;
  });
  const files = kit.files.map((file) => pathToFileURL(`${folder}/${file}`).href);
  const html = `<!doctype html><html ${isDark ? kit.dark : ''}><meta charset=utf-8>
${files.map((url) => (url.endsWith('.css') ? `<link rel=stylesheet href="${url}">` : `<script src="${url}"></script>`)).join('')}
<body style="font-family:Roboto,sans-serif"><main style="display:grid;grid-template-columns:480px 380px;gap:80px;margin:30px 90px">
<div>${parts.slice(0, 7).join('')}</div><div>${parts.slice(7).join('')}</div></main><script>${kit.start ?? ''}</script>`;
  const truths = FORM.map(([role, label, value, isDisabled]) => ({
    label,
    kind: role === 'area' ? 'field' : role,
    ...(typeof value === 'boolean' && { checked: value }),
    ...(typeof value === 'string' && role !== 'button' && { value }),
    disabled: !!isDisabled,
  }));
  return { html, truths };
}
