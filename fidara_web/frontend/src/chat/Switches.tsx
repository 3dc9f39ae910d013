import { Calculator, FileText, Languages, Search, Sparkles, Telescope } from "lucide-preact";
import { switchedOn, switches } from "../state/switches";

const ICONS = {
  sparkles: Sparkles,
  telescope: Telescope,
  search: Search,
  file: FileText,
  calculator: Calculator,
  languages: Languages,
};

export function Switches() {
  if (switches.value.length === 0) return null;
  return (
    <div class="switches">
      {switches.value.map(({ agent, label, hint, icon }) => {
        const Icon = ICONS[icon];
        const on = switchedOn.value === agent;
        return (
          <button
            key={agent}
            type="button"
            role="switch"
            aria-checked={on}
            aria-label={label}
            title={hint || label}
            onClick={() => {
              switchedOn.value = on ? undefined : agent;
            }}
          >
            <Icon aria-hidden />
            <span>{label}</span>
          </button>
        );
      })}
    </div>
  );
}
