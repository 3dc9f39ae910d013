export const text = {
  list: "Suggested questions",
  count: (count: number) => `${count} suggestions. Use the arrow keys to pick one.`,
};
