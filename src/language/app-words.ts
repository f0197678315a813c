const NEGATION =
  /(?<!\p{L})(?:no|not|never|cannot|nicht|kein\p{L}*|nie|pas|aucun\p{L}*|jamais|non|não|nenhum\p{L}*|ning[uú]n\p{L}*|nunca|nessun\p{L}*|niet|geen|не|нет)(?!\p{L})|n['’]t\b|ない|ません|[不没沒未无無]/iu;

/**
 * Every word of an app, a statement or a model that a decision looks at. Most are English. A word that is not listed
 * never permits input, and docs/verification.md says which doubts are missed for lack of one.
 */
export const WORDS = {
  /** The placeholder of a field that filters a column. */
  filter: /^(filter|search)\W*$/i,
  /** Only a dialog that nobody asked for has these buttons. */
  postpones:
    /^(not now|(maybe |remind me |ask me )?(later|tomorrow)|no,? thanks?( you)?|dismiss|got it|skip( tour| for now)?)\W*$/i,
  /** "OK" and "Yes" are missing on purpose: they confirm whatever the dialog asks. */
  declines: /^\W*(close|cancel|(go )?back|no|ignore|decline|reject( all)?|don.t allow)\W*$/i,
  /** The button of a file dialog that takes the file. */
  takesFile: /^(open|select|choose|upload|ok|öffnen|auswählen|ouvrir|abrir|apri|openen|открыть)$/i,
  switchState: /^\W*(on|off|yes|no|(en|dis)abled|(in)?active|an|aus|ein|ja|nein|oui|non)\W*$/i,
  loading:
    /^\W*(still )?(loading|please wait|one moment|just a moment|fetching|connecting|wird geladen|lädt|bitte warten|chargement|cargando|carregando|caricamento|読み込み中|加载中)([^\p{L}\p{N}]*$|[^.…]{0,30}(\.\.|…))/iu,
  browserError:
    /^(This (page isn.t working|site can.t be reached)|HTTP ERROR \d{3}|Aw, Snap|Safari Can.t (Open|Find|Connect)|(50\d )?(Internal Server Error|Bad Gateway|Service Unavailable)$)/i,
  /** As the heading of a page. */
  failure:
    /^\W*(oops|whoops|(page )?not found|forbidden|unauthori[sz]ed|bad (request|gateway)|(internal )?server error|service (temporarily )?unavailable|gateway time-?out|something went wrong|(application|unexpected|fatal) error|an error (has )?occurred|whitelabel error|we.re sorry)\b|^\W*(error|fehler|erreur|errore|erro|エラー|错误)\W*$/i,
  /** In a message that takes the place of a result. */
  error:
    /(?<!\p{L})(errors?|fail(s|ed|ure)?|unable|unsuccessful|declined|denied|rejected|refused|invalid|aborted|conflict|expired|offline|lost|reverted|rolled back|timed out|timeout|went wrong|try again|problem|sorry|oops|\p{L}*fehler|fehlgeschlagen|abgelehnt|ungültig|schief\p{L}*|erreur|[ée]chec|[ée]chou\p{L}+|impossible|refus[ée]e?|fall(o|ó|ido|ita|ito)|rechazad[oa]|erro|errore|falh(a|ou)|fout|mislukt|ошибка)(?!\p{L})|エラー|失敗|错误|失败/iu,
  /** How a list says that it is empty, and a form that nothing is amiss. */
  nothingLeft:
    /^\W*(there (is|are) no|you (have no|don.t have|haven.t)|no(?! se | es |,)|none|nothing|0|all (done|clear|caught up)|keine?|nichts|noch keine?|aucune?|rien|ning[uú]n\p{L}*|sin|nenhum\p{L}*|nessun\p{L}*|geen)(?![\p{L}\d])(?!.*\b(connection|network|internet|permission|access|response|verbindung|zugriff|berechtigung|connexion|conexi[oó]n)\b)|\b(empty|leer|vide|vac[ií][oa]|vazi[oa]|vuot[oa])\W*$/iu,
  /** How an app confirms that something has gone. */
  removed:
    /(?<!\p{L})(removed|deleted|archived|cleared|done|saved|success\p{L}*|(signed|logged) out|thank you|undo|entfernt|gelöscht|supprimée?|eliminad[oa]|borrad[oa]|removid[oa]|excluíd[oa]|eliminat[oa]|verwijderd)(?!\p{L})/iu,
  /** How an app confirms a write. */
  stored:
    /(?<!\p{L})(success\p{L}*|saved|stored|updated|changed|added|created|deleted|removed|gespeichert|erfolgreich|enregistrée?|guardad[oa])(?!\p{L})/iu,
  /** A word that denies the one after it. */
  denial:
    /^\W*(no|not|never|cannot|non|\p{L}+n't|nicht|kein\p{L}*|nie|pas|jamais|aucune?|não|nao|nunca|sin|niet|geen|не)$/iu,
  /** These may stand between a denial and what it denies. */
  afterDenial: /^(yet|be|been|being|longer|fully|get|successfully|mehr|encore|été|être|se|ha|sido|foi)$/iu,
  /** A status of HTTP, in any language. */
  status:
    /^(?:(?:HTTP|error|fehler|erreur|errore|erro)\W*)*(?:40[0-58]|410|429|50[0-4])(?![\d.,%]\d|\d)|\((?:40[0-5]|50[0-4])\)/i,
  /** A time of day, or how long ago something was. */
  time: /\d{1,2}:\d\d(:\d\d)?([.,]\d+)?\s*([ap]\.?m\b\.?)?|\b(just |right )?now\b|\b((vor|il y a|hace|há|in) )?((less than|about|a few|an?|eine[rm]|wenigen|quelques|une?|unos|\d+) ?)+(s|m|h|secs?|mins?|moments?|seconds?|secondes?|sekunden?|segundos?|minut\p{L}*|hours?|stunden?|heures?|horas?)\b( ago)?|gerade eben|à l.instant|\d+ ?(秒|分钟?|時間|小时)前?|刚刚|たった今/giu,
  /** A word of a date, which is another one next month. */
  calendar:
    /^(jan(uary)?|feb(ruary)?|mar(ch)?|apr(il)?|may|june?|july?|aug(ust)?|sep(t|tember)?|oct(ober)?|nov(ember)?|dec(ember)?|(mon|tues?|wed(nes)?|thu(rs)?|fri|sat(ur)?|sun)(day)?|today|yesterday)$/i,
  negation: NEGATION,
  /** To say that there is none of these is no denial. */
  fault: /contradict|error|problem|issue|discrepan|doubt/i,
  address: /:\/\/|about:|localhost|\w\.\w+(:\d+|[/?#]|$)|^File\b.*\/|^\W{0,3}\/\w[^\s/]*\/\w/,
  /** One word that is a URL, or its path or query. A date has no letters between its slashes. */
  url: /:\/\/|\w\.\w+(:\d+)?[/?#]|\/\p{L}[^\s/]*\/|[?&]\w+=/u,
  /** In the reasoner's reply. */
  noObjection: /^(no|there (is|are) no|i have no) (objections?|issues?|problems?|concerns?)\b/i,
  /** Between the links of a bar or a trail. */
  separator: /^[|·•›»>/]$/,
  /** After a label, in place of an asterisk. */
  necessity: /^\((optional|required|erforderlich|facultatif|obligatoire|opcional|obligatorio)\)/i,
  /** Beside an item of a menu. */
  shortcut: /^((ctrl|strg|alt|shift|cmd|meta)\b\s?\+.*|[⌘⇧⌥⌃].*|F\d\d?|del|esc)$/i,

  // These are for the statement of an `expect`, around a text that it quotes.
  clauseBreak: /[;,]|\b(?:and|but)\b/,
  doubt:
    /\b(no|not|never|without|none|nothing|neither|nor|gone|absent|missing|hidden|instead|rather|than|or|unless|if|from|disappear\w*|vanish\w*|remov\w+|delet\w+|clos\w+|dismiss\w+|replac\w+|renam\w+|clear\w+)\b|n['’]t\b/i,
  deniedBefore:
    /\b(no|without|(not|no longer) (shows?|says?|contains?|displays?|lists?)|n['’]t (show|say|contain|display|list))\s+(the\s+|any\s+)?(text\s+|message\s+)?$/i,
  namesNoPlace: /^\s*(\w+\s*)?((is|are) (shown|visible|displayed))?\W*$/i,
  stateAfter:
    /^\s*(\w+\s+)?(is|are|has|have)(?<not>\s+(not|no longer)|n['’]t)?\s+(shown|visible|displayed|present|there|(?<gone>gone|disappeared))\W*$/i,
  filler: /^(that|this|with|have|been|show(s|n|ing)?|page|screen|there|their|which|from|into|visible|displayed)$/,
};
