import { computed, effect, signal } from "@preact/signals";
import type { Branding, Me, Theme } from "../api/types";
import { usableLocale } from "../format/dates";
import { address } from "../host/address";
import { language } from "../i18n";

const pageConfig = document.querySelector<HTMLMetaElement>("meta[name=fidara-config]")?.content;
const pageBranding: Branding = JSON.parse(pageConfig ?? '{"product_name": "Fidara", "accent": "#2563eb"}');
const systemDark = matchMedia("(prefers-color-scheme: dark)");
const systemTheme = signal<Theme>(systemDark.matches ? "dark" : "light");
systemDark.addEventListener("change", ({ matches }) => {
  systemTheme.value = matches ? "dark" : "light";
});

export const browserZone = Intl.DateTimeFormat().resolvedOptions().timeZone;

export const me = signal<Me | null>(null);
export const hostTheme = signal<Theme>(address.theme ?? "system");
export const branding = computed<Branding>(() => me.value ?? pageBranding);
/** For writing numbers and dates. The server's digits are Latin in every language, so these are too. */
export const locale = computed(() =>
  String(new Intl.Locale(usableLocale(me.value?.locale ?? "en"), { numberingSystem: "latn" })),
);
export const timezone = computed(() => me.value?.preferences.timezone ?? browserZone);

/** The user's choice beats the host page's, which beats the system's. */
export const dark = computed(
  () =>
    [me.value?.preferences.theme, hostTheme.value, systemTheme.value].find(
      (theme) => theme && theme !== "system",
    ) === "dark",
);

effect(() => {
  document.title = branding.value.product_name;
  document.documentElement.lang = language.value.tag;
  document.documentElement.dir = language.value.rtl ? "rtl" : "ltr";
  document.documentElement.dataset.theme = dark.value ? "dark" : "light";
  document.documentElement.style.setProperty("--accent", branding.value.accent);
});
