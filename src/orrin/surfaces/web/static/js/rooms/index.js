// All are loaded at the start: a module that fails to load during a restart is never retried.

export { open as brain } from "./brain.js";
export { open as checks } from "./checks.js";
export { open as cognition } from "./cognition.js";
export { open as decision } from "./decision.js";
export { open as goals } from "./goals.js";
export { open as incidents } from "./incidents.js";
export { open as learning } from "./learning.js";
export { open as memory } from "./memory.js";
export { open as now } from "./now.js";
export { open as settings } from "./settings.js";
export { open as skills } from "./skills.js";
export { open as sources } from "./sources.js";
export { open as timeline } from "./timeline.js";
