// What the makers of icons call each meaning. An icon's name is its label, in training and in the benchmark.
const NAMES = {
  add: 'plus|add|(plus|add)-(circle|square|box|alt)|(circle|square)-(plus|add)|list-add|math-plus',
  attach: 'paper-?clip|attach|attachment|attach-file|mail-attachment',
  back: '(arrow|chevron|angle|caret|nav-arrow|keyboard-arrow)-(left|back)|back|left|go-previous|arrow-back-ios|arrow-narrow-left',
  calendar: 'calendar|calendar-(month|today|days|blank|ltr|date|alt)|view-calendar',
  check: 'check|checkmark|done|tick|check-circle|circle-check|checkmark-circle|object-select',
  close:
    'x|close|xmark|x-mark|times|cross|dismiss|clear|(x|close|xmark|times|cross|dismiss)-circle|circle-(x|xmark|close)|window-close',
  copy: 'copy|content-copy|edit-copy|duplicate|document-duplicate|doc-on-doc|file-copy|copy-simple|copy-document',
  cut: 'cut|scissors?|content-cut|edit-cut',
  delete: 'trash|delete|trash-(can|alt|bin|simple)|delete-bin|bin|edit-delete|user-trash|delete-forever',
  down: '(arrow|chevron|angle|caret|nav-arrow|keyboard-arrow|triangle)-down|down|go-down|pan-down|arrow-downward|arrow-drop-down|expand-more',
  download:
    'download|download-(simple|alt)|arrow-download|(cloud|file)-download|download-cloud|cloud-arrow-down|arrow-down-tray|tray-arrow-down|arrow-down-to-(line|bracket)|square-arrow-down-on|folder-download',
  edit: 'edit|pencil|pen|pencil-(square|simple|alt|line)|square-(pen|pencil|edit)|pen-to-square|document-edit|edit-(alt|pencil|pen|square|box)|note-pencil|create',
  filter: 'filter|funnel|filter-(alt|list|variant)|funnel-simple|list-filter|view-filter',
  forward:
    '(arrow|chevron|angle|caret|nav-arrow|keyboard-arrow)-(right|forward)|right|go-next|arrow-forward-ios|arrow-narrow-right',
  help: 'help|question|(help|question|question-mark)-circle|circle-(help|question|question-mark)|question-mark|help-browser|dialog-question',
  home: 'home|house|home-alt|house-(door|simple)|go-home|user-home',
  info: 'info|information|(info|information)-circle|circle-info|dialog-information|help-about|info-circled',
  link: 'link|link-(alt|simple|variant|45deg)|insert-link',
  lock: 'lock|lock-(closed|alt|simple)|locked|changes-prevent',
  mail: 'mail|envelope|email|envelope-(simple|closed)|mail-unread',
  menu: 'menu|hamburger-menu|menu-hamburger|bars|three-bars|navigation-menu|open-menu|application-menu|line-horizontal',
  more: '(more|dots|ellipsis|three-dots|dots-three|kebab|overflow-menu)(-(vertical|horizontal|vert|horiz|v|h))?|view-more(-horizontal)?|overflow-menu',
  notifications: 'bell|notifications?|bell-simple',
  open: 'folder-open|folder-opened|open-folder|document-open|folder2-open|external-link|link-external|open-in-new|box-arrow-up-right|arrow-square-out|arrow-top-right-on-square|launch|open',
  pause: 'pause|pause-circle|circle-pause|player-pause|media-playback-pause',
  play: 'play|play-(circle|arrow)|circle-play|player-play|media-playback-start',
  print: 'print|printer|document-print',
  redo: 'redo|edit-redo|arrow-redo|arrow-uturn-right|arrow-forward-up',
  refresh:
    'refresh|reload|sync|refresh-(cw|ccw|alt)|view-refresh|arrow-(clockwise|sync|repeat|path)|arrows-(clockwise|rotate)|renew|autorenew|rotate-cw|arrow-rotate-right|update',
  remove: 'minus|subtract|minus-(circle|square)|(circle|square)-minus|subtract-circle|list-remove|math-minus',
  save: 'save|floppy|floppy-(disk|disc)|device-floppy|content-save|document-save',
  search: 'search|magnify|magnifying-?glass|edit-find|system-search|search-alt',
  settings: 'settings?|gear|cog|gear-(six|alt|wide)|cog-[68]-tooth|emblem-system|cogwheel|setting-two',
  share: 'share|share-(network|nodes|social|variant|android|alt)',
  star: 'star|starred|non-starred',
  stop: 'stop|stop-circle|circle-stop|player-stop|media-playback-stop',
  undo: 'undo|edit-undo|arrow-undo|arrow-uturn-left|arrow-back-up',
  up: '(arrow|chevron|angle|caret|nav-arrow|keyboard-arrow|triangle)-up|up|go-up|pan-up|arrow-upward|arrow-drop-up|expand-less',
  upload:
    'upload|upload-(simple|alt)|arrow-upload|(cloud|file)-upload|upload-cloud|cloud-arrow-up|arrow-up-tray|tray-arrow-up|arrow-up-from-(line|bracket)',
  user: 'user|person|account|(user|person|account)-(circle|alt|avatar)|circle-user|avatar|avatar-default|profile',
  view: 'eye|visibility|eye-open|view-reveal|view-visible',
};
const STYLE =
  /-(outlined?|filled|fill|solid|regular|bold|light|thin|duotone|two-?tone|line|sharp|rounded|round|symbolic|small|sm|lg|mini|micro|o|s|\d+)$/;
/** An icon with such a word in its name may well look like one of the meanings, so it is no example of "other". */
const RELATED =
  /plus|add|new|clip|attach|left|right|back|forward|next|prev|calendar|date|event|check|done|tick|(^|-)x($|-)|close|cancel|cross|times|clear|dismiss|copy|duplicate|clone|files|cut|scissor|trash|delete|bin\b|down|up($|-|load|ward)|caret|chevron|edit|pen|write|compose|filter|funnel|help|question|home|house|info|link|lock|mail|envelope|menu|bars|list|align|justify|dots|more|ellips|bell|notif|alert|open|folder|external|launch|pause|play|triangle|print|redo|undo|refresh|reload|sync|rotate|repeat|restart|reset|clockwise|loop|replay|reply|return|minus|subtract|remove|dash|save|floppy|search|magnif|zoom|find|setting|gear|cog|config|share|export|import|star|favorite|stop|square$|circle$|rectangle|user|person|account|avatar|profile|eye|visib|view|expand|arrow|navigation/;

const PATTERNS = Object.entries(NAMES).map(([meaning, names]) => [meaning, new RegExp(`^(${names})$`)]);

/** A meaning, "other", or undefined for an icon that cannot be judged by its name. */
export function meaningOf(name) {
  let stem = name.toLowerCase().replaceAll('_', '-');
  while (STYLE.test(stem)) stem = stem.replace(STYLE, '');
  stem = stem.replace(/(?<=[a-z])\d$/, '');
  return PATTERNS.find(([, pattern]) => pattern.test(stem))?.[0] ?? (RELATED.test(stem) ? undefined : 'other');
}
