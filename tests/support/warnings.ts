/** What `act` writes to the console as warnings. */
export function warningsOf(act) {
  const { warn } = console, warnings = [];
  console.warn = (message) => warnings.push(message);
  try {
    act();
  } finally {
    console.warn = warn;
  }
  return warnings;
}
