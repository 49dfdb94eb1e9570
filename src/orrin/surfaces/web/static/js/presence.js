// When the user last looked, by Orrin's clock, and whether they have been away since.

const AWAY_MS = 10 * 60_000;

export const lastSeen = () => localStorage.getItem("seen");
export const lastAbsence = () => JSON.parse(localStorage.getItem("absence"));
export const dismissAbsence = () => localStorage.removeItem("absence");

export function noteLooking(now) {
  const seen = lastSeen();
  if (seen && Date.parse(now) - Date.parse(seen) >= AWAY_MS)
    localStorage.setItem("absence", JSON.stringify({ since: seen, until: now }));
  localStorage.setItem("seen", now);
}
