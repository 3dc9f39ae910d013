import { computed, effect, signal } from "@preact/signals";
import { waiting } from "../sheets/state";
import { me } from "./session";

/** The agent whose switch is on. At most one is. */
export const switchedOn = signal<string | undefined>(undefined);
/** An agent that reads no file is not on offer for a message that carries one. */
export const switches = computed(() =>
  (me.value?.switches ?? []).filter(({ reads_files }) => reads_files || waiting.value.length === 0),
);
export const activeSwitch = computed(() => switches.value.find(({ agent }) => agent === switchedOn.value));
effect(() => {
  if (!activeSwitch.value) switchedOn.value = undefined;
});

/** A switch holds for one message, so that a follow-up does not start minutes of work by accident. */
export function takeAgent(): string | undefined {
  const agent = switchedOn.value;
  switchedOn.value = undefined;
  return agent;
}
