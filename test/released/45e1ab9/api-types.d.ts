/** `[x, y, width, height]` in screen pixels. */
export type Box = [x: number, y: number, width: number, height: number];
/** Milliseconds, or a time with its unit, such as "20s". */
export type Duration = number | string;
interface Narrowing {
    row?: string;
    column?: string;
    near?: string;
    within?: string | Box;
    nth?: number;
}
export type Text = string | (Narrowing & {
    text: string;
    exact?: boolean;
});
export type Target = Text | (Narrowing & {
    exact?: boolean;
} & ({
    label: string;
} | {
    looks: string;
} | {
    image: string;
})) | {
    at: [x: number, y: number];
};
interface Checks {
    see?: Text | Text[];
    notSee?: Text | Text[];
    pixels?: {
        region: Box;
        color: string;
        atLeast: number;
        tolerance?: number;
    };
    file?: string | {
        path: string;
        contains?: string | string[];
    };
    expect?: string;
    within?: Box;
    ignore?: Box[];
}
/** The other keys of a step, as in a suite. */
export interface StepOptions extends Checks {
    appears?: Text | Text[];
    if?: string | Checks;
    unless?: string | Checks;
    requires?: string | Checks;
    timeout?: Duration;
    irreversible?: boolean;
    enter?: 'enter' | 'escape_enter';
    heal?: boolean;
    service?: string;
    references?: string | string[];
    /** Values for `${name}` in this step. A value presses no key and expands nothing. */
    vars?: Record<string, string | number>;
}
type ValueType = 'text' | 'number' | 'integer' | 'id';
type Extraction = ValueType | (Narrowing & {
    type?: ValueType;
    like?: string;
    after?: string;
    below?: string;
    label?: string;
    about?: string;
});
type Extracted<E> = E extends 'number' | 'integer' | {
    type: 'number' | 'integer';
} ? number : string;
type Direction = 'up' | 'down' | 'left' | 'right';
type Method<Value, Result = void> = (value: Value, options?: StepOptions) => Promise<Result>;
/** Each method runs the step of the same name, and rejects with a DeskhandError if that fails. */
export interface Desk {
    /** The value of `${run.id}`. */
    readonly runId: string;
    do: Method<string>;
    use: Method<string | {
        flow: string;
        with?: Record<string, string>;
    }>;
    click: Method<Target>;
    doubleClick: Method<Target>;
    tripleClick: Method<Target>;
    rightClick: Method<Target>;
    middleClick: Method<Target>;
    hover: Method<Target>;
    drag: Method<{
        from: Target;
        to: Target;
    }>;
    scroll: Method<Direction | {
        direction?: Direction;
        until?: Text;
        over?: Target;
        amount?: number;
    }>;
    type: Method<string | {
        totp: string;
    }>;
    press: Method<string>;
    fill: Method<{
        target: Target;
        text: string;
    }>;
    select: Method<{
        target: Target;
        option: string;
    }>;
    menu: Method<string | string[]>;
    extract<const Values extends Record<string, Extraction>>(values: Values, options?: StepOptions): Promise<{
        [Name in keyof Values]: Extracted<Values[Name]>;
    }>;
    open: Method<string>;
    launch: Method<string | {
        app: string;
        args?: string[];
    }>;
    activate: Method<string>;
    shell: Method<string>;
    put: Method<string | {
        from: string;
        to?: string;
    }>;
    /** Resolves to the path of the copy. */
    get: Method<string, string>;
    /** Resolves to what it captured. */
    host: Method<{
        run: string[];
        env?: Record<string, string>;
        capture?: string | string[];
    }, Record<string, string>>;
    see: Method<Text | Text[]>;
    notSee: Method<Text | Text[]>;
    appears: Method<Text | Text[]>;
    pixels: Method<NonNullable<Checks['pixels']>>;
    file: Method<NonNullable<Checks['file']>>;
    expect: Method<string>;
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
export {};
