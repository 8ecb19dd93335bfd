// Accounts and the webhook on PostgreSQL.
import { startPostgres } from '../boards/databases.mjs';
import describeAccounts from './accounts.mjs';
import describeWebhook from './webhook.mjs';

const postgres = await startPostgres();
describeAccounts(postgres);
describeWebhook(postgres);
