openapi: 3.1.0
info: { title: Shop, version: "1" }
paths:
  /customers/{customer}/orders:
    get:
      operationId: listOrders
      summary: Lists a customer's orders.
      parameters:
        - $ref: "#/components/parameters/customer"
      responses:
        "200":
          description: The orders.
          content:
            application/json:
              schema:
                type: array
                items: { $ref: "#/components/schemas/Order" }
  /customers/{customer}/orders/{order}/refund:
    post:
      operationId: refund
      summary: Refunds an order, in whole or in part.
      parameters:
        - $ref: "#/components/parameters/customer"
        - { name: order, in: path, required: true, schema: { type: string } }
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [amount]
              properties:
                amount: { type: number, exclusiveMinimum: 0 }
      responses:
        "200":
          description: The order after the refund.
          content:
            application/json:
              schema: { $ref: "#/components/schemas/Order" }
components:
  parameters:
    customer: { name: customer, in: path, required: true, schema: { type: string } }
  schemas:
    Order:
      type: object
      required: [id, item, total, refunded, card]
      properties:
        id: { type: string }
        item: { type: string }
        total: { type: number }
        refunded: { type: number }
        card: { type: string }
