// The JSON that page_data.c writes. Numbers that stand for things are indices into the lists of ReportData.

type Figure = "registers" | "scalar_registers" | "spills" | "scratch" | "shared_memory" | "occupancy" | "instructions" | "code_size";

type Cost = Partial<Record<Figure, number>> & { reason?: string; hasStandIn?: true };

type JobRow = [program: number, permutation: number, includes: number, cost: number, module: number, size: number,
    nanoseconds: number, stored: number, isNeedless: number];

interface Group {
    shader: string;
    target: string;
    options: { name: string; values: string[] }[];
}

interface ValueEffect {
    value: string;
    jobs: number;
    modules: number;
    twins: number;
    differing: number;
    changes: Partial<Record<Figure, [sum: number, pairs: number]>>;
}

type Verdict = "changes" | "idle" | "unproven" | "uncompared";

interface StageEffect {
    stage: string;
    verdict: Verdict;
    values: ValueEffect[];
}

interface Saving {
    jobs: number;
    nanoseconds: number;
}

interface Offer extends Saving {
    line: string;
    replacedLine: number;
    sharesLine: boolean;
    reason: string;
    lookUps: string;
}

interface OptionEffects {
    shader: string;
    name: string;
    isImported: boolean;
    default: string;
    stages: StageEffect[];
    offers: Offer[];
    obstacle: string | null;
    idleSources?: Saving & { names: string[]; of: number };
}

interface ReportData {
    project: string;
    profile: string;
    version: string;
    gpuMistake: string | null;
    device: string | null;
    driver: string | null;
    bundleMistake: string | null;
    bundles: { path: string | null; jobs: number; size: number; modules: number; reflection: number }[];
    options: OptionEffects[];
    groups: Group[];
    programs: { group: number; source: string; entry: string; stage: string }[];
    includes: number[][];
    headers: string[];
    costs: Cost[];
    jobs: JobRow[];
}
