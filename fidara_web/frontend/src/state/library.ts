import { signal } from "@preact/signals";
import { api } from "../api/routes";
import type { Favorite } from "../api/types";
import { words } from "../words";
import { attempt } from "./notices";

export const favorites = signal<Favorite[]>([]);

/** Counts changes to the stored chats and links, so that their lists load again. */
export const revision = signal(0);

export function libraryChanged(): void {
  revision.value++;
}

export const removeFavorite = (id: string) =>
  attempt(async () => {
    await api.deleteFavorite(id);
    favorites.value = favorites.value.filter((favorite) => favorite.id !== id);
  });

export const addFavorite = (messageId: string) =>
  attempt(async () => {
    await api.addFavorite(messageId);
    favorites.value = await api.favorites(); // It may have replaced one that runs the same question.
  }, words.actions.favorited);

export async function renameFavorite(id: string, title: string): Promise<void> {
  const renamed = await api.renameFavorite(id, title);
  favorites.value = favorites.value.map((favorite) => (favorite.id === id ? renamed : favorite));
}
