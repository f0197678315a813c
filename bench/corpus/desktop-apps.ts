// The desktop apps of the corpus, and the looks that each toolkit is given.
import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { installed } from '../lib/peers.ts';

const QT_EXAMPLES = `/usr/lib/${process.arch === 'arm64' ? 'aarch64' : 'x86_64'}-linux-gnu/qt5/examples/widgets`;
const JAVA_DEMOS = '/usr/share/doc/openjdk-17-jre-headless/demo/jfc';
const METAL = 'javax.swing.plaf.metal.MetalLookAndFeel';
const qtExample = (path) => [`${QT_EXAMPLES}/${path}/${path.split('/').at(-1)}`];

/** An app is its toolkit, its Debian package, and its commands, which take turns. */
export const DESKTOP_APPS = {
  'gtk3-examples': ['gtk3', 'gtk-3-examples', ['gtk3-widget-factory']],
  mousepad: ['gtk3', 'mousepad', ['mousepad']],
  geany: ['gtk3', 'geany', ['geany']],
  homebank: ['gtk3', 'homebank', ['homebank']],
  gnumeric: ['gtk3', 'gnumeric', ['gnumeric']],
  abiword: ['gtk3', 'abiword', ['abiword']],
  pluma: ['gtk3', 'pluma', ['pluma']],
  osmo: ['gtk3', 'osmo', ['osmo']],
  xournalpp: ['gtk3', 'xournalpp', ['xournalpp']],
  gthumb: ['gtk3', 'gthumb', ['gthumb']],
  zim: ['gtk3', 'zim', ['zim', '--standalone']],
  atril: ['gtk3', 'atril', ['atril']],
  'gtk4-examples': ['gtk4', 'gtk-4-examples', ['gtk4-widget-factory']],
  'adwaita-demo': ['gtk4', 'libadwaita-1-examples', ['adwaita-1-demo']],
  'gnome-calculator': ['gtk4', 'gnome-calculator', ['gnome-calculator']],
  'gnome-text-editor': ['gtk4', 'gnome-text-editor', ['gnome-text-editor']],
  'qt-examples': [
    'qt',
    'qtbase5-examples',
    ...['widgets/groupbox', 'widgets/spinboxes', 'widgets/calendarwidget', 'widgets/sliders'].map(qtExample),
    ...['widgets/validators', 'widgets/styles', 'layouts/basiclayouts', 'itemviews/basicsortfiltermodel'].map(
      qtExample,
    ),
  ],
  keepassxc: ['qt', 'keepassxc', ['keepassxc']],
  sqlitebrowser: ['qt', 'sqlitebrowser', ['sqlitebrowser']],
  qbittorrent: ['qt', 'qbittorrent', ['qbittorrent']],
  kate: ['qt', 'kate', ['kate']],
  featherpad: ['qt', 'featherpad', ['featherpad']],
  kid3: ['qt', 'kid3-qt', ['kid3-qt']],
  librecad: ['qt', 'librecad', ['librecad']],
  texstudio: ['qt', 'texstudio', ['texstudio']],
  tiled: ['qt', 'tiled', ['tiled']],
  lyx: ['qt', 'lyx', ['lyx']],
  'pcmanfm-qt': ['qt', 'pcmanfm-qt', ['pcmanfm-qt']],
  swingset: [
    'swing',
    'openjdk-17-demo',
    ['java', `-Dswing.defaultlaf=${METAL}`, '-jar', `${JAVA_DEMOS}/SwingSet2/SwingSet2.jar`],
  ],
  jedit: ['swing', 'jedit', ['jedit', '-noserver', '-nosplash']],
  jmeter: ['swing', 'jmeter', ['jmeter']],
  freeplane: ['swing', 'freeplane', ['freeplane']],
  omegat: ['swing', 'omegat', ['omegat']],
  codeblocks: ['wx', 'codeblocks', ['codeblocks', '--no-splash-screen', '--multiple-instance']],
  wxhexeditor: ['wx', 'wxhexeditor', ['wxHexEditor']],
  audacity: ['wx', 'audacity', ['audacity']],
  wxmaxima: ['wx', 'wxmaxima', ['wxmaxima']],
  poedit: ['wx', 'poedit', ['poedit']],
};

export const DESKTOP_PACKAGES = [
  ...Object.values(DESKTOP_APPS).map(([, name]) => name),
  ...'bubblewrap python3-xlib python3-pyatspi at-spi2-core dbus openjdk-17-jre libatk-wrapper-java-jni maven'.split(
    ' ',
  ),
  ...'adwaita-qt kde-style-breeze qt5-style-plugins arc-theme breeze-gtk-theme materia-gtk-theme'.split(' '),
  ...'greybird-gtk-theme orchis-gtk-theme yaru-theme-gtk gnome-themes-extra fonts-inter fonts-cantarell'.split(' '),
  ...'fonts-roboto-unhinted fonts-open-sans tango-icon-theme elementary-xfce-icon-theme'.split(' '),
];

const FONTS = ['DejaVu Sans', 'Inter', 'Cantarell', 'Liberation Sans', 'Roboto', 'Open Sans'];
const ICON_THEMES = ['Adwaita', 'Adwaita', 'Tango', 'elementary-xfce'];
const GTK_THEMES = {
  light: ['Adwaita', 'Adwaita', 'Arc', 'Breeze', 'Greybird', 'Materia-light-compact', 'Yaru', 'Orchis-Light-Compact'],
  dark: ['Adwaita:dark', 'Arc-Dark', 'Breeze-Dark', 'Greybird-dark', 'Yaru-dark', 'Materia-dark-compact'],
};
const QT_STYLES = {
  light: ['fusion', 'fusion', 'breeze', 'windows', 'cleanlooks', 'plastique'],
  dark: ['adwaita-dark'],
};
const FLATLAF = 'com.formdev.flatlaf';
const SWING_LOOKS = {
  light: [METAL, `${FLATLAF}.themes.FlatMacLightLaf`],
  dark: [`${FLATLAF}.themes.FlatMacDarkLaf`, `${FLATLAF}.FlatDarculaLaf`],
};
const SETTINGS = {
  '.jedit/properties': 'firstTime=false\ntip.show=false\n',
  '.config/qBittorrent/qBittorrent.conf': '[LegalNotice]\nAccepted=true\n',
  '.config/keepassxc/keepassxc.ini': '[General]\nUpdateCheckMessageShown=true\n[GUI]\nCheckForUpdates=false\n',
};

/** Writes the look's settings into `home`, and gives its environment. */
export async function applyLook({ theme, scale, turn }, toolkit, home, random) {
  const font = random.pick(FONTS);
  const gtk = `[Settings]\ngtk-font-name=${font} ${random.int(9, 11)}\ngtk-icon-theme-name=${random.pick(ICON_THEMES)}
gtk-enable-animations=false\n`;
  const files = {
    ...SETTINGS,
    '.config/gtk-3.0/settings.ini': gtk,
    '.config/gtk-4.0/settings.ini': gtk,
    '.config/fontconfig/fonts.conf': `<fontconfig><alias><family>sans-serif</family><prefer><family>${font}</family></prefer></alias></fontconfig>`,
  };
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(join(home, path)), { recursive: true });
    writeFileSync(join(home, path), text);
  }
  if (toolkit === 'swing') {
    const copy = ['dependency:copy', '-q', '-Dartifact=com.formdev:flatlaf:3.5.4', '-DoutputDirectory=flatlaf'];
    const jar = await installed('flatlaf/flatlaf-3.5.4.jar', ['mvn', ...copy]);
    const options = [
      `-Xbootclasspath/a:/usr/share/java/java-atk-wrapper.jar --add-opens=java.desktop/sun.awt.X11=ALL-UNNAMED`,
      '-Djavax.accessibility.assistive_technologies=org.GNOME.Accessibility.AtkWrapper',
      `-Dswing.defaultlaf=${SWING_LOOKS[theme][(turn >> 1) % 2]}`,
      `-Dsun.java2d.uiScale=${scale} -Duser.home=${home} -XX:TieredStopAtLevel=1 -XX:+UseSerialGC`,
    ];
    return { JAVA_TOOL_OPTIONS: options.join(' '), JAVA_CLASSPATH: jar };
  }
  if (toolkit === 'qt')
    return {
      QT_LINUX_ACCESSIBILITY_ALWAYS_ON: '1',
      QT_STYLE_OVERRIDE: random.pick(QT_STYLES[theme]),
      QT_SCALE_FACTOR: `${scale}`,
    };
  const shared = { GDK_SCALE: `${scale}`, GSK_RENDERER: 'cairo' };
  if (toolkit !== 'gtk4') return { ...shared, GTK_THEME: random.pick(GTK_THEMES[theme]) };
  return { ...shared, ADW_DEBUG_COLOR_SCHEME: `prefer-${theme}` };
}
