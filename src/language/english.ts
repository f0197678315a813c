/** Every English word that a decision rests on. An app or a statement in another language matches none of them. */
export const ENGLISH = {
  /** Only a dialog that nobody asked for has these buttons. */
  postpones:
    /^(not now|(maybe |remind me |ask me )?(later|tomorrow)|no,? thanks?( you)?|dismiss|got it|skip( tour| for now)?)\W*$/i,
  /** "OK" and "Yes" are missing on purpose: they confirm whatever the dialog asks. */
  declines: /^\W*(close|cancel|(go )?back|no|ignore|decline|reject( all)?|don.t allow)\W*$/i,
  loading: /^\W*(still )?(loading|please wait|one moment|just a moment|fetching|connecting)(\W*$|[^.…]{0,30}(\.\.|…))/i,
  browserError:
    /^(This (page isn.t working|site can.t be reached)|HTTP ERROR \d{3}|Aw, Snap|Safari Can.t (Open|Find|Connect)|(50\d )?(Internal Server Error|Bad Gateway|Service Unavailable)$)/i,
  address: /:\/\/|about:|localhost|\w\.\w+(:\d+|\/|$)|^File\b.*\//,
  /** In the navigator's thought. */
  objectOfGesture: /\b(?:click|press|tap|select|open|drag|hover)\w*(?: (?:on|over))? (.+?)(?: to | so |[.,;!]|$)/i,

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
