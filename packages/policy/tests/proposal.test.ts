import { expect, test } from 'vitest'
import { propose } from '../src/proposal.ts'

const text = (description = '') => ({ type: 'string', description })
const proposalFor = (name, description, properties = {}, declaresWrite = false) =>
  propose({ name, description, parameters: { type: 'object', properties }, declaresWrite }).proposal

test.each([
  ['get_order_details', 'Get the status and details of an order.'],
  ['listPullRequests', ''],
  ['slack_list_channels', ''],
  ['find_user_id_by_name_zip', 'Find a user.', { zip_code: text() }],
  ['commit_get', 'Returns one commit.'],
  ['directory_tree', 'Recursively lists a folder.'],
  ['stock', 'Use this tool to look up the stock of a product.'],
  ['search_issues', 'Search issues.', { query: text('Words to look for') }],
  ['issue_read', 'Get an issue.', { method: { enum: ['get', 'get_comments'] } }],
  ['list_tables', 'List the tables of the SQLite database.'],
])('%s is a read', (...tool) => expect(proposalFor(...tool)).toBe('read'))

test.each([
  ['create_list', 'Create a list.'],
  ['mark_as_read', ''],
  ['get_or_create_user', 'Get a user.'],
  ['findAndReplace', 'Find text.'],
  ['return_delivered_order_items', 'Return some items of a delivered order.'],
  ['refund', 'Refunds an order.'],
  ['write_query', 'Execute an INSERT.', { query: text() }],
])('%s is a write', (...tool) => expect(proposalFor(...tool)).toBe('write'))

test.each([
  ['read_query', 'Execute a SELECT query on the SQLite database.', { query: text() }],
  ['query', 'Query the database.', { query: text() }],
  ['get_rows', 'Get rows.', { sql: text() }],
  ['search_logs', 'Search logs.', { query: text('SQL to send') }],
  ['get_output', 'Get output.', { options: { type: 'object', properties: { shellCommand: text() } } }],
  ['read_page', 'Read the page.', { script: text() }],
  ['calculate', 'Calculate a result.', { expression: text() }],
  ['fetch', 'Fetches a URL.', { url: text(), method: { enum: ['GET', 'POST'] } }],
  ['list_tabs', 'List tabs.', { action: { enum: ['list', 'close'] } }],
  ['get_report', 'Get a report.', { output_path: text() }],
  ['get_mail', 'Get mail.', { markAsRead: { type: 'boolean' } }],
  ['read_inbox', 'Read new messages. Marks them as seen.'],
  ['get_next_job', 'Get the next job and remove it from the queue.'],
  ['get_session', 'Get the session. One is created if there is none.'],
  ['get_ticket', 'Deletes the ticket.'],
  ['purchase_ticket', 'Returns a confirmation.'],
  ['check_in', 'Check in a guest.'],
  ['verify_email', 'Verify an address.'],
  ['shopping_list', ''],
  ['abrufen', 'Liest einen Eintrag.'],
])('%s is not taken for a read', (...tool) => expect(proposalFor(...tool)).toBe('unsure'))

test('a tool whose server says that it writes is never proposed as a read', () => {
  expect(proposalFor('get_user', 'Get a user.', {}, true)).toBe('unsure')
  expect(proposalFor('frobnicate', '', {}, true)).toBe('write')
})
