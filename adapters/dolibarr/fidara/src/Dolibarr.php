<?php

namespace Fidara;

/** What the module asks of the running Dolibarr. */
final class Dolibarr
{
    /** The module copies Dolibarr's access rules, so each major version is compared with them before it is listed. */
    public const CHECKED_VERSIONS = [22];

    /** Why the module will not run on this version of Dolibarr, or null if it will. */
    public static function versionFault(): ?string
    {
        return in_array((int) DOL_VERSION, self::CHECKED_VERSIONS, true) ? null : sprintf(
            'The Fidara module follows the access rules of Dolibarr %s, and this is %s. Update the module.',
            implode(' or ', self::CHECKED_VERSIONS),
            DOL_VERSION,
        );
    }

    /** Makes this the current user, if they could sign in. */
    public static function actAs(mixed $id): \User
    {
        global $conf, $db, $langs, $user;

        $found = new \User($db);
        $known = (is_int($id) || is_string($id)) && preg_match('/^[1-9]\d{0,8}$/D', (string) $id)
            && $found->fetch((int) $id, '', '', 1) > 0;
        $belongs = in_array((int) $found->entity, [0, (int) $conf->entity], true)
            || (isModEnabled('multicompany') && getDolGlobalInt('MULTICOMPANY_TRANSVERSE_MODE'));
        $onlyLogin = getDolGlobalString('MAIN_ONLY_LOGIN_ALLOWED');
        $locked = $onlyLogin !== '' && $onlyLogin !== $found->login;
        $active = $known && $found->status == \User::STATUS_ENABLED && !$found->isNotIntoValidityDateRange();
        if (!$active || !$belongs || $locked) {
            throw new Refusal('This user cannot sign in.');
        }
        $found->loadRights();
        $langs->setDefaultLang($found->conf->MAIN_LANG_DEFAULT ?? getDolGlobalString('MAIN_LANG_DEFAULT', 'en_US'));
        return $user = $found;
    }

    /** Modules that decide access record by record, in PHP, which no SQL condition can follow. */
    public static function guardingModules(): array
    {
        global $conf;

        $ignored = array_map('trim', explode(',', strtolower(getDolGlobalString('FIDARA_IGNORED_MODULES'))));
        $modules = array_diff(array_keys($conf->modules_parts['hooks']), $ignored);
        return array_values(array_filter($modules, function (string $module): bool {
            $file = dol_buildpath("/$module/class/actions_$module.class.php");
            return is_file($file) && (include_once $file) && method_exists("Actions$module", 'restrictedArea');
        }));
    }

    /** The companies whose records of this kind are shared with the current one, and are in its currency. */
    public static function entities(string $element): array
    {
        global $conf;

        $shared = array_map('intval', explode(',', getEntity($element)));
        if (count($shared) === 1) {
            return $shared;
        }
        $alike = self::rows("SELECT entity FROM {const} WHERE name = 'MAIN_MONNAIE' AND value = ?", $conf->currency);
        return array_values(array_intersect($shared, [$conf->entity, ...array_column($alike, 'entity')]));
    }

    public static function engine(): string
    {
        global $db;

        return Query::isMariaDb($db->db) ? 'mariadb' : 'mysql';
    }

    public static function querySeconds(): int
    {
        return self::positiveSetting('FIDARA_QUERY_SECONDS', 20);
    }

    public static function positiveSetting(string $name, int $default): int
    {
        return getDolGlobalInt($name) > 0 ? getDolGlobalInt($name) : $default;
    }

    /** Runs the module's own SQL, in which {societe} stands for that table. */
    public static function rows(string $sql, string|int ...$params): array
    {
        global $db;

        $statement = $db->db->prepare(Table::prefixed($sql, $db->prefix()));
        if (!$statement || !$statement->execute($params)) {
            $source = $statement ?: $db->db;
            throw new \mysqli_sql_exception($source->error, $source->errno);
        }
        return ($statement->get_result() ?: null)?->fetch_all(MYSQLI_ASSOC) ?? [];
    }
}
