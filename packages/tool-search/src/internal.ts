export { termOf, termsOf, wordsOf } from './terms.ts'
