<?php

namespace Fidara;

/** Short-lived tokens. Only their hashes are stored, and they open nothing in Dolibarr itself. */
final class Tokens
{
    public static function issue(\User $user): string
    {
        global $conf, $langs;

        $token = "$conf->entity." . bin2hex(random_bytes(32));
        $zone = $_SESSION['dol_tz_string'] ?? '';
        $zones = \DateTimeZone::listIdentifiers(\DateTimeZone::ALL_WITH_BC);
        Dolibarr::rows('DELETE FROM {fidara_token} WHERE expires < ?', time());
        Dolibarr::rows(
            'INSERT INTO {fidara_token} (token_hash, session_hash, entity, fk_user, locale, timezone, signed_in, expires)
                VALUES (?, ?, ?, ?, ?, ?, ?, ?)',
            hash('sha256', $token),
            hash('sha256', session_id()),
            $conf->entity,
            $user->id,
            str_replace('_', '-', $langs->getDefaultLang()),
            in_array($zone, $zones, true) ? $zone : date_default_timezone_get(),
            (int) ($_SESSION['dol_logindate'] ?? time()),
            time() + 60 * Dolibarr::positiveSetting('FIDARA_TOKEN_MINUTES', 15),
        );
        return $token;
    }

    public static function verify(mixed $token): array
    {
        global $conf;

        $found = Dolibarr::rows(
            'SELECT * FROM {fidara_token} WHERE token_hash = ? AND entity = ? AND expires > ?',
            hash('sha256', is_string($token) ? $token : ''),
            $conf->entity,
            time(),
        )[0] ?? throw new Refusal('The token is unknown or has expired.');
        $user = Dolibarr::actAs($found['fk_user']);
        // Dolibarr ends a user's sessions in this way when their password changes.
        if ((int) $user->flagdelsessionsbefore > $found['signed_in']) {
            throw new Refusal('The session has ended.');
        }
        return self::profile($user) + ['locale' => $found['locale'], 'timezone' => $found['timezone']];
    }

    /** The user webhook's reply, about someone who need not be signed in. */
    public static function absent(mixed $userId): array
    {
        $user = Dolibarr::actAs($userId);
        return self::profile($user) + ['email' => $user->email ?: null];
    }

    private static function profile(\User $user): array
    {
        global $conf;

        return [
            'user_id' => (string) $user->id,
            'role' => $user->socid ? 'external' : ($user->admin ? 'admin' : 'user'),
            'display_name' => trim("$user->firstname $user->lastname") ?: $user->login,
            'tenant' => (string) $conf->entity,
        ];
    }

    public static function endSession(): void
    {
        Dolibarr::rows('DELETE FROM {fidara_token} WHERE session_hash = ?', hash('sha256', session_id()));
    }
}
