<?php

require dirname($_SERVER['SCRIPT_FILENAME'], 4) . '/main.inc.php';
require_once DOL_DOCUMENT_ROOT . '/core/lib/admin.lib.php';
require_once DOL_DOCUMENT_ROOT . '/core/class/html.formsetup.class.php';
require_once __DIR__ . '/../src/autoload.php';

if (!$user->admin) {
    accessforbidden();
}
$langs->loadLangs(['admin', 'fidara@fidara']);

$setup = new FormSetup($db);
$setup->newItem('FIDARA_URL')->fieldAttr = ['type' => 'url'];
$setup->newItem('FIDARA_WEBHOOK_SECRET')->setAsSecureKey();
$setup->newItem('FIDARA_WRITES')->setAsSelect([0 => $langs->trans('No'), 1 => $langs->trans('Yes')]);
$setup->newItem('FIDARA_QUERY_SECONDS')->fieldAttr = ['type' => 'number', 'min' => 1];
$setup->newItem('FIDARA_TOKEN_MINUTES')->fieldAttr = ['type' => 'number', 'min' => 1];
$setup->newItem('FIDARA_IGNORED_MODULES');

if (GETPOST('action', 'aZ09') === 'update' && $_SERVER['REQUEST_METHOD'] === 'POST') {
    $setup->saveConfFromPost();
    header('Location: ' . dol_buildpath('/fidara/admin/setup.php', 1));
    exit;
}

llxHeader('', $langs->trans('FidaraSetup'));
print load_fiche_titre($langs->trans('FidaraSetup'), '', 'title_setup');
if ($fault = Fidara\Dolibarr::versionFault()) {
    print info_admin(dol_escape_htmltag($fault), 0, 0, 'error');
}
if ($guards = Fidara\Dolibarr::guardingModules()) {
    print info_admin($langs->trans('FidaraGuarded', implode(', ', $guards)), 0, 0, 'warning');
}
$address = dol_escape_htmltag(dol_buildpath('/fidara/webhook.php', 3));
print '<p>' . $langs->trans('FidaraAppUrl') . " <code>$address</code></p>";
print $setup->generateOutput(true);
llxFooter();
