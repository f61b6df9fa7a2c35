// What the page shares with the terminal, the figures and the manual. The program writes it, in page.cpp.

/** @type {Constants} */
export const {
  darkShare,
  glossary,
  headroom,
  intervalColours,
  leastDailyTime,
  logarithmicRatio,
  mostBriefIntervals,
  mostCautions,
  mostCurvesNamed,
  mostFaultsMarked,
  mostLanes,
  openIntervalRoom,
  outcomeKey,
  outcomeSigns,
  plainNumbers,
  ramps,
  seriesCount,
  timeUnits,
  year,
} = JSON.parse(document.getElementById("constants")?.textContent ?? "");
