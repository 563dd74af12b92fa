export { createUi, identifyByLink, type Ui } from './ui.ts'
