<?php

/** Answers Fidara at webhook.php/fidara/{verify,user,catalogue,query,write}. */

ini_set('display_errors', '0');
$fidaraRequest = json_decode(file_get_contents('php://input'), true, flags: JSON_BIGINT_AS_STRING);
$fidaraRequest = is_array($fidaraRequest) ? $fidaraRequest : [];

// Dolibarr loads one company's settings as it starts. A token begins with its company's number.
$fidaraEntity = $fidaraRequest['tenant'] ?? $fidaraRequest['token'] ?? null;
$fidaraEntity = is_scalar($fidaraEntity) ? explode('.', (string) $fidaraEntity)[0] : '';
define('DOLENTITY', preg_match('/^[1-9]\d{0,8}$/D', $fidaraEntity) ? (int) $fidaraEntity : 1);
foreach (['NOLOGIN', 'NOSESSION', 'NOCSRFCHECK', 'NOTOKENRENEWAL', 'NOREQUIREMENU', 'NOREQUIREAJAX'] as $flag) {
    define($flag, 1);
}

// Whatever Dolibarr or another module prints must stay out of the reply.
ob_start();
require dirname($_SERVER['SCRIPT_FILENAME'], 3) . '/main.inc.php';
require_once __DIR__ . '/src/autoload.php';

[$fidaraStatus, $fidaraReply] = Fidara\Webhooks::answer(
    $_SERVER['PATH_INFO'] ?? '',
    $_SERVER['HTTP_X_FIDARA_SECRET'] ?? '',
    $fidaraRequest,
);
ob_end_clean();
http_response_code($fidaraStatus);
header('Content-Type: application/json');
echo $fidaraReply;
