/** Milliseconds, or a time with its unit, such as "20s". */
type Duration = number | string;
interface Checks extends Partial<Omit<WrittenChecks, 'appears' | 'never'>> {
    within?: Box;
    ignore?: Box[];
}
/** What code passes to the method of the same name. */
export interface WrittenChecks extends Record<'notSee' | 'appears', Several<WrittenQuery>>, Record<StateKind, Several<WrittenTarget>> {
    see: Several<WrittenQuery | (Exclude<WrittenQuery, string> & {
        count: number;
    })>;
    value: Several<{
        target: WrittenTarget;
        is: string | number;
    }>;
    assert: Several<Assertion<string | number>>;
    never: WrittenNever | WrittenNever[];
    pixels: {
        region: Box;
        color: string;
        atLeast: number;
        tolerance?: number;
    };
    file: string | {
        path: string;
        contains?: string | string[];
    };
    expect: string;
}
type Several<T> = T | T[];
export type WrittenQuery = WrittenText | (Placing<Box> & ({
    image: string;
} | {
    matches: string;
}));
export type WrittenText = string | TextQuery<Box>;
export interface TextQuery<Within = Region> extends Placing<Within> {
    text: string;
}
export interface Region extends Point, Size {
}
/** In framebuffer pixels. */
export interface Point {
    x: number;
    y: number;
}
export interface Size {
    width: number;
    height: number;
}
export interface Placing<Within = Region> extends Narrowing<Within>, Partial<Record<Side, string>> {
    /** The text must stand alone, not as part of a longer label. */
    exact?: boolean;
    /** Where the `row` text stands, or else the target's own: a column's heading, or its number from the left. */
    keyColumn?: string;
}
export interface Narrowing<Within = Region> {
    row?: string;
    column?: string;
    near?: string;
    /** A region, or a text in the panel or dialog to look in. */
    within?: Within | string;
    /** Counted from 1, in reading order. */
    nth?: number;
}
export type Side = (typeof SIDES)[number];
export declare const SIDES: readonly ["leftOf", "rightOf", "above", "below"];
/** `[x, y, width, height]` in screen pixels. */
export type Box = [x: number, y: number, width: number, height: number];
export type StateKind = 'checked' | 'unchecked' | 'enabled' | 'disabled';
export type WrittenTarget = string | (Placing<Box> & {
    role?: ControlRole;
    offset?: [dx: number, dy: number];
    textHeight?: number;
} & ({
    text: string;
} | {
    label: string;
} | {
    looks: string;
} | {
    image: string;
} | {
    role: ControlRole;
} | {
    row: string | number;
    column: string;
})) | {
    at: [x: number, y: number];
};
export type ControlRole = (typeof ROLES)[number];
export declare const ROLES: readonly ["field", "checkbox", "radio", "switch", "dropdown", "button", "icon", "link"];
/** About a value that was extracted or captured. Each of its comparisons must hold. */
export interface Assertion<Text = string> extends Partial<Record<Comparison, Text>> {
    that: Text;
}
export type Comparison = (typeof COMPARISONS)[number];
export declare const COMPARISONS: readonly ["equals", "contains", "matches", "atLeast", "atMost"];
export type WrittenNever = string | (TextQuery<Box> & {
    for?: number | string;
});
/** The other keys of a step, as in a suite. */
export interface StepOptions extends Checks {
    appears?: WrittenChecks['appears'];
    never?: WrittenChecks['never'];
    hold?: Duration;
    soft?: boolean;
    modifiers?: Modifier | Modifier[];
    autoScroll?: boolean;
    if?: string | Checks;
    unless?: string | Checks;
    requires?: string | Checks;
    timeout?: Duration;
    irreversible?: boolean;
    enter?: EnterMode;
    heal?: boolean;
    service?: string;
    references?: string | string[];
    /** Values for `${name}` in this step. A value presses no key and expands nothing. */
    vars?: Record<string, string | number>;
}
export type Modifier = (typeof MODIFIERS)[number];
export declare const MODIFIERS: readonly ["ctrl", "alt", "shift", "cmd", "mod"];
export type EnterMode = 'enter' | 'escape_enter';
type Extracted<E> = E extends 'number' | 'integer' | {
    type: 'number' | 'integer';
} ? number : string;
type Method<Value, Result = void> = (value: Value, options?: StepOptions) => Promise<Result>;
type Methods<Written> = {
    [Name in keyof Written]: Method<Written[Name]>;
};
/** Each method runs the step of the same name, and rejects with a DeskhandError if that fails. */
export interface Desk extends Methods<WrittenActions>, Methods<WrittenChecks> {
    /** The value of `${run.id}`. */
    readonly runId: string;
    extract<const Values extends Record<string, ValueType | Partial<Extraction<Box>>>>(values: Values, options?: StepOptions): Promise<{
        [Name in keyof Values]: Extracted<Values[Name]>;
    }>;
    /** Resolves to the path of the copy. */
    get: Method<string, string>;
    /** Resolves to what it captured. */
    host: Method<{
        run: string[];
        env?: Record<string, string>;
        capture?: string | string[];
    }, Record<string, string>>;
}
/** What code passes to the method of the same name. */
export interface WrittenActions extends Record<PointerKind | 'check' | 'uncheck', WrittenTarget> {
    do: string;
    use: string | {
        flow: string;
        with?: Record<string, string>;
    };
    drag: {
        from: WrittenTarget;
        to: WrittenTarget;
    };
    scroll: Direction | {
        direction?: Direction;
        until?: WrittenText;
        over?: WrittenTarget;
        amount?: number;
    };
    type: string | {
        totp: string;
    };
    fill: {
        target: WrittenTarget;
        text: string;
    };
    select: {
        target: WrittenTarget;
        option: string;
    };
    menu: string | string[];
    put: string | {
        from: string;
        to?: string;
    };
    activate: string;
    press: string;
    open: string;
    launch: string | {
        app: string;
        args?: string[];
    };
    shell: string;
}
export type PointerKind = 'click' | 'doubleClick' | 'tripleClick' | 'rightClick' | 'middleClick' | 'hover';
export type Direction = 'up' | 'down' | 'left' | 'right';
export type ValueType = 'text' | 'number' | 'integer' | 'id';
/** A value to read off the screen: by the reader if its place is given, and otherwise by the verifier. */
export interface Extraction<Within = Region> extends Narrowing<Within> {
    type: ValueType;
    about?: string;
    /** For an identifier: an example, which shows where it has letters and where digits. */
    like?: string;
    after?: string;
    below?: string;
    label?: string;
}
/** A suite's keys, and the flags of `deskhand run`. */
export interface SessionOptions {
    service: string;
    vars?: Record<string, string | number>;
    secrets?: string[];
    window?: {
        apps?: string[];
        region?: Box;
    };
    timeout?: Duration;
    hold?: Duration;
    never?: WrittenChecks['never'];
    strict?: boolean;
    autoScroll?: boolean;
    budget?: {
        actions?: number;
        time?: Duration;
        modelCalls?: number;
    };
    limits?: {
        text?: number;
        scroll?: number;
        batch?: number;
        keys?: string[];
        buttons?: ('left' | 'right' | 'middle')[];
    };
    heal?: boolean;
    screenshots?: boolean;
    isolation?: 'suite' | 'test';
    /** Runs on each new desktop, before its first test. */
    beforeAll?: (desk: Desk) => Promise<void>;
    vm?: string;
    vnc?: string;
    models?: string;
    out?: string;
    frozen?: boolean;
    allowIrreversible?: boolean;
    allowHost?: boolean;
}
export interface Session {
    /** Baselines go by `name`. Nothing is learnt unless `body` resolves. Tests take turns. */
    test<Result>(name: string, body: (desk: Desk) => Promise<Result>): Promise<Result>;
    /** Stops the desktop, and writes what was learnt. */
    close(): Promise<void>;
}
export type { WrittenTarget as Target };
