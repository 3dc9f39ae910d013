<?php

namespace Fidara;

final class Webhooks
{
    /** @return array{int, string} the HTTP status and the JSON */
    public static function answer(string $path, string $secret, array $request): array
    {
        $expected = getDolGlobalString('FIDARA_WEBHOOK_SECRET');
        if (!isModEnabled('fidara') || $expected === '' || !hash_equals($expected, $secret)) {
            // A bad token can name any company, and must not look like a fault in Fidara's own setup.
            return $path === '/fidara/verify' && self::knownToAnyCompany($secret)
                ? [200, '{"error": "The token is unknown."}']
                : [401, '{"error": "Wrong secret."}'];
        }
        if ($fault = Dolibarr::versionFault()) { // Dolibarr can be upgraded under a module that is switched on.
            dol_syslog($fault, LOG_ERR);
            return [503, Query::json(['error' => $fault])];
        }
        try {
            return match ($path) {
                '/fidara/verify' => [200, Query::json(Tokens::verify($request['token'] ?? null))],
                '/fidara/user' => [200, Query::json(Tokens::absent($request['user_id'] ?? null))],
                '/fidara/catalogue' => [200, Query::json(self::catalogue($request))],
                '/fidara/query' => [200, self::query($request)],
                '/fidara/write' => [200, Query::json(Writes::answer($request))],
                default => [404, '{"error": "No such webhook."}'],
            };
        } catch (Refusal $refusal) {
            return [200, Query::json(['error' => $refusal->getMessage()])];
        } catch (\Throwable $fault) {
            dol_syslog("Fidara $path: $fault", LOG_ERR);
            return [500, '{"error": "See the Dolibarr log."}'];
        }
    }

    private static function knownToAnyCompany(string $secret): bool
    {
        $stored = Dolibarr::rows("SELECT value FROM {const} WHERE name = 'FIDARA_WEBHOOK_SECRET'");
        return $secret !== '' && array_filter($stored, fn (array $row) => hash_equals(dolDecrypt($row['value']), $secret));
    }

    private static function catalogue(array $request): array
    {
        try {
            return (new Catalogue(Dolibarr::actAs($request['user_id'] ?? null)))->describe();
        } catch (Refusal) {
            return ['db_type' => Dolibarr::engine(), 'tables' => []];
        }
    }

    private static function query(array $request): string
    {
        global $db;

        $catalogue = new Catalogue(Dolibarr::actAs($request['user_id'] ?? null));
        [$sql, $params] = [$request['query'] ?? null, $request['params'] ?? []];
        if (($request['language'] ?? null) !== 'sql' || !is_string($sql) || !is_array($params)) {
            throw new Refusal('Only SQL is run here.');
        }
        $reply = Query::run($db->db, Query::over($catalogue->tables, $sql), $params, Dolibarr::querySeconds());
        $catalogue->sightings->note($sql);
        return $reply;
    }
}
