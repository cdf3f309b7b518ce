/** Why a condition does not hold. */
export interface ConditionFailure {
  readonly reason: string;
  readonly message: string;
}

const ITEMS_IN_MESSAGE = 8;

/** Combines failures for one condition: the first one's reason, and a message of bounded length. */
export function joinFailures(failures: readonly ConditionFailure[]): ConditionFailure | undefined {
  const [first] = failures;
  if (first === undefined || failures.length === 1) return first;
  return {
    reason: first.reason,
    message: listSome([...new Set(failures.map(({ message }) => message))], '; '),
  };
}

/** The first few of a list, and how many more there are. */
export function listSome(items: readonly string[], separator: string): string {
  const more = items.length - ITEMS_IN_MESSAGE;
  const listed = items.slice(0, ITEMS_IN_MESSAGE).join(separator);
  return more > 0 ? `${listed}${separator}and ${more} more` : listed;
}
