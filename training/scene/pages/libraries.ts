// The component libraries that single-page apps are built from. Each says how it writes a field, a toggle and a button.
export const LIBRARY_PACKAGES =
  `react@18 react-dom@18 dayjs@1 antd@5 @mui/material@5 vue@3 vuetify@3 quasar@2 naive-ui@2
  @mdi/font@7 material-icons@1`.split(/\s+/);

const VUE = 'vue/dist/vue.global.prod.js';
const REACT = ['react/umd/react.production.min.js', 'react-dom/umd/react-dom.production.min.js'];

/** A place for a React element, which `mountReact` fills. An element is its component's name, its props and its children. */
const element = (...tree) => `<span data-element="${encodeURIComponent(JSON.stringify(tree))}"></span>`;

/** Runs in the page. */
function mountReact(library, themed) {
  const { React, ReactDOM } = globalThis;
  const made = (tree) => {
    if (!Array.isArray(tree)) return tree;
    const [name, props, ...children] = tree;
    const component = name.split('.').reduce((parent, part) => parent[part], library) ?? name;
    const own = props.control ? { ...props, control: made(props.control) } : props;
    return React.createElement(component, own, ...children.map(made));
  };
  for (const place of document.querySelectorAll('[data-element]'))
    ReactDOM.render(themed(made(JSON.parse(decodeURIComponent(place.dataset.element)))), place);
}

const capitalised = (word) => word[0].toUpperCase() + word.slice(1);

function antDesign({ pick }) {
  const layout = pick(['vertical', 'vertical', 'horizontal']);
  const variant = pick(['outlined', 'outlined', 'filled']);
  const item = (label, control) =>
    element('Form.Item', { label, layout, style: { height: layout === 'vertical' ? 62 : 34, margin: 0 } }, control);
  return {
    input: ({ role, label, value, disabled }) =>
      item(label, [
        { field: pick(['Input', 'Input', 'Input.Password']), area: 'Input', dropdown: 'Select' }[role],
        { value: value || undefined, disabled: !!disabled, variant },
      ]),
    toggle({ role, label, value, disabled }) {
      const control = [capitalised(role), { checked: value, disabled: !!disabled }];
      return role === 'switch' ? item(label, control) : element(...control, label);
    },
    button: ({ label, more }) =>
      element('Button', { type: pick(['primary', 'default', 'default', 'dashed']), disabled: !!more }, label),
  };
}

function materialUi({ pick }) {
  const look = { variant: pick(['outlined', 'outlined', 'filled', 'standard']), size: pick(['small', 'medium']) };
  return {
    input({ role, label, value, disabled }) {
      const props = { ...look, label, value, disabled: !!disabled, fullWidth: true };
      if (role === 'dropdown') return element('TextField', { ...props, select: true }, ['MenuItem', { value }, value]);
      return element('TextField', { ...props, ...(role === 'area' && { multiline: true, rows: 3 }) });
    },
    toggle: ({ role, label, value, disabled }) =>
      element('FormControlLabel', {
        label,
        disabled: !!disabled,
        control: [capitalised(role), { checked: value, size: look.size }],
      }),
    button: ({ label, more }) =>
      element('Button', { variant: pick(['contained', 'outlined', 'text']), disabled: !!more }, label),
  };
}

function vuetify({ pick }) {
  const variant = pick(['outlined', 'outlined', 'filled', 'underlined', 'solo']);
  const density = `density=${pick(['default', 'comfortable', 'compact'])} hide-details color=primary`;
  const tagged = (tag, attributes) => `<v-${tag} ${attributes} ${density}></v-${tag}>`;
  return {
    input: ({ role, label, value, disabled }) =>
      tagged(
        { field: 'text-field', area: 'textarea', dropdown: 'select' }[role],
        `label="${label}" ${value && `model-value="${value}"`} rows=3 variant=${variant} ${disabled}`,
      ),
    toggle: ({ role, label, value, disabled }) => tagged(role, `label="${label}" :model-value=${value} ${disabled}`),
    button: ({ label, more }) =>
      `<v-btn variant=${pick(['elevated', 'flat', 'tonal', 'outlined'])} ${pick(['', 'color=primary'])} ${more}>${label}</v-btn>`,
  };
}

function quasar({ pick }) {
  const look = `${pick(['', 'outlined', 'outlined', 'filled'])} ${pick(['', 'dense'])}`;
  const tagged = (tag, attributes, disabled) => `<q-${tag} ${attributes} ${disabled && 'disable'}></q-${tag}>`;
  return {
    input: ({ role, label, value, disabled }) =>
      tagged(role === 'dropdown' ? 'select' : 'input', `label="${label}" model-value="${value}" ${look}`, disabled),
    toggle: ({ role, label, value, disabled }) =>
      tagged(role === 'switch' ? 'toggle' : role, `label="${label}" :model-value=${value} :val=true`, disabled),
    button: ({ label, more }) => tagged('btn', `label="${label}" color=primary ${pick(['', '', 'outline'])}`, more),
  };
}

function naiveUi({ pick }, isDark) {
  const placement = pick(['top', 'top', 'left']);
  const themed = (html) =>
    `<n-config-provider ${isDark ? ':theme=dark' : ''} style=display:contents>${html}</n-config-provider>`;
  const item = (label, html) =>
    themed(`<n-form-item label="${label}" label-placement=${placement} :show-feedback=false>${html}</n-form-item>`);
  return {
    input({ role, label, value, disabled }) {
      const tag = role === 'dropdown' ? 'n-select' : 'n-input';
      return item(label, `<${tag} value="${value}" ${role === 'area' ? 'type=textarea' : ''} ${disabled}></${tag}>`);
    },
    toggle: ({ role, label, value, disabled }) =>
      role === 'switch'
        ? item(label, `<n-switch :value=${value} ${disabled}></n-switch>`)
        : themed(`<n-${role} :checked=${value} ${disabled}>${label}</n-${role}>`),
    button: ({ label, more }) => themed(`<n-button type=${pick(['default', 'primary'])} ${more}>${label}</n-button>`),
  };
}

/** `writer` gives the controls of one page, and `start` runs in that page. */
export const LIBRARIES = [
  {
    files: [...REACT, 'dayjs/dayjs.min.js', 'antd/dist/antd.min.js'],
    writer: antDesign,
    start: (isDark) =>
      `(${mountReact})(antd, (child) => React.createElement(antd.ConfigProvider, { theme: { algorithm: antd.theme.${isDark ? 'dark' : 'default'}Algorithm } }, child))`,
  },
  {
    files: [...REACT, '@mui/material/umd/material-ui.production.min.js'],
    writer: materialUi,
    start: (isDark) =>
      `(${mountReact})(MaterialUI, (child) => React.createElement(MaterialUI.ThemeProvider, { theme: (window.theme ??= MaterialUI.createTheme({ palette: { mode: '${isDark ? 'dark' : 'light'}' } })) }, child))`,
  },
  {
    files: [
      'vuetify/dist/vuetify.min.css',
      '@mdi/font/css/materialdesignicons.min.css',
      VUE,
      'vuetify/dist/vuetify.min.js',
    ],
    writer: vuetify,
    start: (isDark) =>
      `Vue.createApp({}).use(Vuetify.createVuetify({ theme: { defaultTheme: '${isDark ? 'dark' : 'light'}' } })).mount('main')`,
  },
  {
    files: ['quasar/dist/quasar.prod.css', 'material-icons/iconfont/filled.css', VUE, 'quasar/dist/quasar.umd.prod.js'],
    writer: quasar,
    start: (isDark) => `Vue.createApp({}).use(Quasar, { config: { dark: ${isDark} } }).mount('main')`,
  },
  {
    files: [VUE, 'naive-ui/dist/index.prod.js'],
    writer: naiveUi,
    start: () => `Vue.createApp({ setup: () => ({ dark: naive.darkTheme }) }).use(naive).mount('main')`,
  },
];
