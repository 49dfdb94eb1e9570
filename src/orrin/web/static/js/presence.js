// When the user last looked, by Orrin's clock, and whether they have been away since.

const AWAY_MS = 10 * 60_000;

export const lastSeen = () => localStorage.getItem("seen");
export const awaySince = () => localStorage.getItem("away");
export const dismissAbsence = () => localStorage.removeItem("away");

export function noteLooking(now) {
  const seen = lastSeen();
  if (seen && Date.parse(now) - Date.parse(seen) >= AWAY_MS) localStorage.setItem("away", seen);
  localStorage.setItem("seen", now);
}
